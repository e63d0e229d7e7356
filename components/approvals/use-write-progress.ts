import { useQuery, useQueryClient } from '@tanstack/react-query';
import { readAgain } from '@/components/shared/api/read-again';
import { useTRPC } from '@/components/shared/api/trpc';
import { useOnChange } from '@/components/shared/ui/use-on-change';
import type { WriteProgress } from '@/server/writeback/progress';

const POLL_MS = { busy: 500, idle: 20_000 };

export function useWriteProgress(catalogId: string): WriteProgress | undefined {
  return useQuery(useTRPC().approvals.progress.queryOptions({ catalogId })).data;
}

/** Follows the writer, and reads again what it changes. One component calls this. */
export function useWatchWrites(catalogId: string): WriteProgress | undefined {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const { data } = useQuery(
    trpc.approvals.progress.queryOptions(
      { catalogId },
      { refetchInterval: ({ state }) => (state.data?.isBusy ? POLL_MS.busy : POLL_MS.idle) },
    ),
  );
  const marker = data && `${data.marker} ${data.writes.done}`;
  useOnChange(marker, () => {
    if (data?.writes.total) {
      // Previews read DataHub, so they wait until the writes are done. A slow answer is left to arrive.
      for (const part of [trpc.approvals.list, trpc.approvals.writes])
        void queryClient.invalidateQueries(part.pathFilter(), { cancelRefetch: false });
    } else {
      for (const part of [trpc.approvals, trpc.audit, trpc.catalogs])
        void readAgain(queryClient, part.pathFilter());
    }
  });
  return data;
}
