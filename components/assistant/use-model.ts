import { useQuery } from '@tanstack/react-query';
import { useTRPC } from '@/components/shared/api/trpc';
import type { ModelView } from '@/server/assistant/stored-model';

/** Null while none is set, or that is not known yet. */
export function useModel(catalogId: string): ModelView | null {
  return useQuery(useTRPC().assistant.model.queryOptions({ catalogId })).data ?? null;
}
