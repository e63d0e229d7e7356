import { keepPreviousData, type UseQueryResult, useQueries, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import type { ProposalPreview } from '@/server/writeback/preview-proposals';
import type { Queue } from '@/server/writeback/queue';
import { type Draft, EMPTY_DRAFT } from './proposals/draft';

export interface QueueItem {
  preview: ProposalPreview;
  draft: Draft;
  /** Whether the preview is the one for the draft's choices. */
  isCurrent: boolean;
}

/** The waiting proposals, each as the analyst has adjusted it. */
export function useQueue(detector: string | null): {
  query: UseQueryResult<Queue, unknown>;
  items: QueueItem[];
  setDraft(id: string, draft: Draft): void;
} {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const [drafts, setDrafts] = useState<Record<string, Draft>>({});
  const query = useQuery(
    trpc.approvals.queue.queryOptions({ catalogId, detector }, { placeholderData: keepPreviousData }),
  );
  const proposals = query.data?.proposals ?? [];
  const adjusted = proposals
    .filter(({ id }) => Object.keys(drafts[id]?.choices ?? {}).length > 0)
    .map(({ id }) => id);
  const previews = useQueries({
    queries: adjusted.map((id) =>
      trpc.approvals.preview.queryOptions({ catalogId, id, ...drafts[id]?.choices }),
    ),
  });
  return {
    query,
    items: proposals.map((preview) => {
      const own = previews[adjusted.indexOf(preview.id)];
      return {
        preview: own?.data ?? preview,
        draft: drafts[preview.id] ?? EMPTY_DRAFT,
        isCurrent: !own || Boolean(own.data),
      };
    }),
    setDraft: (id, draft) => setDrafts((others) => ({ ...others, [id]: draft })),
  };
}
