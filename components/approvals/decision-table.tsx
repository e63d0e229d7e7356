import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { inboxSearch } from '@/components/findings/inbox/use-inbox';
import { SuggestionNotice } from '@/components/findings/suggestion-notice';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { Table } from '@/components/shared/ui/table';
import { formatNumber } from '@/engine/base/prose';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { INBOX_STATUSES } from '@/engine/findings/inbox';
import type { DecisionCounts } from '@/server/writeback/count-decisions';

const COLUMNS = [
  ['actedOn', 'Acted on'],
  ['rejected', 'Rejected'],
  ['wentAway', 'Went away'],
  ['setAside', 'Set aside'],
  ['undecided', 'Undecided'],
] as const;
const HEADER = ['Detector', 'Share acted on', ...COLUMNS.map(([, title]) => title)];

export function DecisionTable(): ReactNode {
  const { catalogId, routes } = useCatalog();
  const query = useQuery(useTRPC().approvals.decisions.queryOptions({ catalogId }));
  if (query.data?.length === 0) return null;
  return (
    <Section title="What people did with each detector's findings">
      <p className="mb-3 text-muted">
        A finding is acted on when a person approves its fix or records it, and rejected when a person
        dismisses it for good. The share is of those two alone.
      </p>
      <Loaded query={query}>
        {(rows) => (
          <>
            <div className={BOX_CLASS}>
              <Table label="Decisions by detector" header={HEADER}>
                {rows.map((row) => (
                  <tr key={row.detector} className="whitespace-nowrap tabular-nums">
                    <td className="whitespace-normal font-medium">
                      <Link
                        href={routes.inbox(
                          inboxSearch({ detector: [row.detector], status: [...INBOX_STATUSES] }),
                        )}
                        prefetch={false}
                        className="hover:underline"
                      >
                        {detectorTitle(row.detector)}
                      </Link>
                    </td>
                    <td>
                      <Share {...row} />
                    </td>
                    {COLUMNS.map(([field]) => (
                      <td key={field}>{formatNumber(row[field])}</td>
                    ))}
                  </tr>
                ))}
              </Table>
            </div>
            <SuggestionNotice className="mt-3" />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Share({ actedOn, rejected }: DecisionCounts): ReactNode {
  const decided = actedOn + rejected;
  if (decided === 0) return <span className="text-muted">None decided</span>;
  const rounded = Math.round((100 * actedOn) / decided);
  // Rounding never says all or none where that is untrue.
  const percent = actedOn > 0 && rejected > 0 ? Math.min(99, Math.max(1, rounded)) : rounded;
  return (
    <span>
      <span className="font-medium">{percent}%</span>{' '}
      <span className="text-muted">
        ({formatNumber(actedOn)} of {formatNumber(decided)} decided)
      </span>
    </span>
  );
}
