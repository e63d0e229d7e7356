import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import type { Receipt } from '@/engine/assistant/receipt';

export function useReceipts(filter: { job?: Receipt['job']; outcome?: Receipt['outcome'] | null }) {
  return useInfiniteQuery(
    useTRPC().assistant.receipts.infiniteQueryOptions(
      { catalogId: useCatalog().catalogId, ...filter },
      { getNextPageParam: (page) => page.nextCursor, placeholderData: keepPreviousData },
    ),
  );
}
