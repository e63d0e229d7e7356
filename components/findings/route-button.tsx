import { useMutation, useQuery } from '@tanstack/react-query';
import { Route } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { useNotify } from '@/components/shared/ui/toast';
import { useAssignees } from '@/components/team/assignee';
import { count, formatNumber } from '@/engine/base/prose';
import type { RoutingPreview } from '@/server/core/findings/routing/route-unassigned';

/** Routes the findings that have no assignee, after showing who would get them. */
export function RouteButton(): ReactNode {
  const [isAsking, setIsAsking] = useState(false);
  return (
    <>
      <Button needs="triage" onClick={() => setIsAsking(true)}>
        <Route /> Route unassigned
      </Button>
      {isAsking && <RouteDialog onClose={() => setIsAsking(false)} />}
    </>
  );
}

function RouteDialog({ onClose }: { onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const notify = useNotify();
  const preview = useQuery(trpc.findings.previewRouting.queryOptions({ catalogId }, { gcTime: 0 }));
  const route = useMutation(
    trpc.findings.route.mutationOptions({
      ...INLINE_ERROR,
      onSuccess(changed) {
        notify({ text: `Routed ${count(changed, 'finding')}.` });
        onClose();
      },
    }),
  );
  const total = preview.data?.members.reduce((sum, member) => sum + member.count, 0) ?? 0;
  return (
    <FormDialog
      title="Route the unassigned findings"
      description="Every finding of this catalog that needs attention and has no assignee is routed as a new one would be."
      onClose={onClose}
      onSubmit={() => route.mutate({ catalogId })}
      error={route.error}
      submitLabel={total > 0 ? `Route ${count(total, 'finding')}` : 'Route'}
      isDisabled={total === 0 || route.isPending}
    >
      <Loaded query={preview}>{(data) => <Preview preview={data} />}</Loaded>
    </FormDialog>
  );
}

function Preview({
  preview: { members, unmatched, handPicked, unscanned },
}: {
  preview: RoutingPreview;
}): ReactNode {
  const { routes } = useCatalog();
  const people = useAssignees();
  return (
    <>
      {members.length === 0 ? (
        <p className="font-medium">No finding would be routed.</p>
      ) : (
        <ul aria-label="Who would get them" className={BOX_CLASS}>
          {members.map(({ id, count: amount, example }) => (
            <li key={id} className="px-3 py-2">
              <p className="flex justify-between gap-3 font-medium">
                <span className="truncate">{people.find((person) => person.id === id)?.name}</span>
                <span className="tabular-nums">{formatNumber(amount)}</span>
              </p>
              <p className="wrap-anywhere text-muted text-xs">
                {amount > 1 && 'For example: '}
                {example}
              </p>
            </li>
          ))}
        </ul>
      )}
      <div className="space-y-1 text-muted empty:hidden">
        {unmatched > 0 && (
          <p>
            {count(unmatched, 'finding has', 'findings have')} no owner who can act here. Invite the owners as
            approvers, or{' '}
            <Link href={routes.policy} className="underline">
              add a rule to the policy
            </Link>
            .
          </p>
        )}
        {handPicked > 0 && (
          <p>{count(handPicked, 'finding stays', 'findings stay')} unassigned, as somebody chose.</p>
        )}
        {unscanned > 0 && (
          <p>
            {count(unscanned, 'finding comes', 'findings come')} from an earlier release. Scan the catalog
            first.
          </p>
        )}
      </div>
    </>
  );
}
