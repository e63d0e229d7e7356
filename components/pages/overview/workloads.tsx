import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { inboxSearch } from '@/components/findings/inbox/use-inbox';
import { RouteButton } from '@/components/findings/route-button';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Capped } from '@/components/shared/ui/capped';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { Table } from '@/components/shared/ui/table';
import { useAssignees } from '@/components/team/assignee';
import { formatNumber } from '@/engine/base/prose';
import { type DueFilter, SOON_DAYS } from '@/engine/findings/due-dates';
import { NO_VALUE } from '@/engine/findings/inbox';

const HEADER = ['Assignee', 'Need attention', 'Overdue', `Due within ${SOON_DAYS} days`];

/** Each figure opens its list. */
export function Workloads(): ReactNode {
  const { catalogId, routes } = useCatalog();
  const query = useQuery(useTRPC().findings.workloads.queryOptions({ catalogId }));
  const people = useAssignees();
  const figure = (amount: number, assigneeId: string | null, due: DueFilter | null): ReactNode => (
    <td className="tabular-nums">
      {amount === 0 ? (
        <span className="text-muted">0</span>
      ) : (
        <Link
          href={routes.inbox(inboxSearch({ assignee: assigneeId ?? NO_VALUE, due }))}
          prefetch={false}
          className={due === 'overdue' ? 'font-medium text-critical underline' : 'underline'}
        >
          {formatNumber(amount)}
        </Link>
      )}
    </td>
  );
  const hasUnassigned = query.data?.some(({ assigneeId }) => assigneeId === null);
  return (
    <Section title="Who has what" aside={hasUnassigned && <RouteButton />}>
      <Loaded query={query}>
        {(workloads) => (
          <Capped items={workloads} max={8}>
            {(shown) => (
              <div className={BOX_CLASS}>
                <Table label="Who has what" header={HEADER}>
                  {shown.map(({ assigneeId, open, overdue, soon }) => (
                    <tr key={assigneeId}>
                      <td className={assigneeId ? 'font-medium' : 'text-muted'}>
                        {assigneeId ? people.find(({ id }) => id === assigneeId)?.name : 'Unassigned'}
                      </td>
                      {figure(open, assigneeId, null)}
                      {figure(overdue, assigneeId, 'overdue')}
                      {figure(soon, assigneeId, 'soon')}
                    </tr>
                  ))}
                </Table>
              </div>
            )}
          </Capped>
        )}
      </Loaded>
    </Section>
  );
}
