import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { useTRPC } from '@/components/api/trpc';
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
  const isWriting = Boolean(data?.writes.total);
  const seen = useRef(marker);
  useEffect(() => {
    const before = seen.current;
    seen.current = marker;
    if (before === undefined || before === marker) return;
    // Previews read DataHub, so they wait until the writes are done.
    const stale = isWriting
      ? [trpc.approvals.list, trpc.approvals.writes]
      : [trpc.approvals, trpc.audit, trpc.catalogs];
    for (const part of stale)
      void queryClient.invalidateQueries(part.pathFilter(), { cancelRefetch: !isWriting });
  }, [marker, isWriting, queryClient, trpc]);
  return data;
}
