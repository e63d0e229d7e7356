import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { Notice } from '@/components/shared/ui/notice';

const POLL_MS = 5_000;

/** Says what is wrong with the processes that share the database. Nothing when all is well. */
export function WorkersNotice(): ReactNode {
  const { data } = useQuery(
    useTRPC().operations.workers.queryOptions(undefined, { refetchInterval: POLL_MS }),
  );
  if (data?.working === 0) {
    return (
      <Notice tone="medium">
        No worker is running, so scans, writes and notifications stay in the queue. Start{' '}
        <code>lineament worker</code>.
      </Notice>
    );
  }
  return data?.disagreement ? (
    <Notice tone="medium">{data.disagreement} Findings may come and go between scans.</Notice>
  ) : null;
}
