import { useMutation, useQuery } from '@tanstack/react-query';
import { Archive } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { useNotify } from '@/components/shared/ui/toast';
import { count } from '@/engine/base/prose';
import { MAX_DECIDED_AT_ONCE, NEEDS_ATTENTION } from '@/engine/findings/inbox';
import { useInboxState } from './use-inbox';

/** Accepts every undecided finding that the inbox's filters match, on its later pages too. */
export function AcceptBacklog(): ReactNode {
  const { catalogId } = useCatalog();
  const { filter, isNarrowed } = useInboxState();
  const notify = useNotify();
  const status = NEEDS_ATTENTION.filter((one) => filter.status.length === 0 || filter.status.includes(one));
  const counts = useQuery(useTRPC().findings.facets.queryOptions(filter)).data?.status ?? [];
  const waiting = counts
    .filter(({ value }) => status.some((one) => one === value))
    .reduce((sum, one) => sum + one.count, 0);
  const isFiltered = isNarrowed || Boolean(filter.assignee) || status.length < NEEDS_ATTENTION.length;

  const [isAsking, setIsAsking] = useState(false);
  const undo = useMutation({
    mutationFn: (ids: string[]) => decide('reopen', catalogId, ids),
    onSuccess: (changed) => notify({ text: `Reopened ${count(changed, 'finding')}.` }),
  });
  const accept = useMutation({
    ...INLINE_ERROR,
    async mutationFn() {
      const ids = await api.findings.ids.query({ ...filter, status });
      return { ids, changed: await decide('accept', catalogId, ids) };
    },
    onSuccess({ ids, changed }) {
      setIsAsking(false);
      notify({ text: `Accepted ${count(changed, 'finding')}.`, undo: () => undo.mutate(ids) });
    },
  });
  if (waiting === 0) return null;
  return (
    <>
      <Button needs="triage" onClick={() => setIsAsking(true)}>
        <Archive /> Accept {isFiltered ? 'these' : 'all'} as backlog
      </Button>
      {isAsking && (
        <FormDialog
          title={`Accept ${count(waiting, 'finding')} as the backlog?`}
          description={`${
            isFiltered
              ? 'Only the findings that match your filters are accepted.'
              : 'The inbox will then show only what is new, comes back or gets worse.'
          } Findings in the backlog stay unresolved, and you can see them with the Status filter.`}
          onClose={() => setIsAsking(false)}
          onSubmit={() => accept.mutate()}
          error={accept.error}
          submitLabel="Accept the backlog"
          isDisabled={accept.isPending}
        />
      )}
    </>
  );
}

/** Returns how many findings changed. */
async function decide(decision: 'accept' | 'reopen', catalogId: string, ids: string[]): Promise<number> {
  let changed = 0;
  for (let from = 0; from < ids.length; from += MAX_DECIDED_AT_ONCE)
    changed += await api.findings[decision].mutate({
      catalogId,
      ids: ids.slice(from, from + MAX_DECIDED_AT_ONCE),
    });
  return changed;
}
