import { useMutation, useQuery } from '@tanstack/react-query';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import type { Policy } from '@/engine/policy/policy';

interface PolicyEdit {
  apply(change: (policy: Policy) => Partial<Policy>, reason: string): void;
  isReady: boolean;
  error: unknown;
}

/** Saves one change to the catalog's policy, from outside its page. */
export function usePolicyEdit(onSaved: () => void): PolicyEdit {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const { data, error } = useQuery(trpc.policy.get.queryOptions({ catalogId }));
  const save = useMutation(trpc.policy.save.mutationOptions({ onSuccess: onSaved, ...INLINE_ERROR }));
  return {
    apply(change, reason) {
      if (data)
        save.mutate({
          catalogId,
          draft: { ...data.policy, ...change(data.policy) },
          version: data.version,
          reason,
        });
    },
    isReady: data !== undefined && !save.isPending,
    error: error ?? save.error,
  };
}
