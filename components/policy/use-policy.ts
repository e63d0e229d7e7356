import { useQuery } from '@tanstack/react-query';
import { useCatalogs, useCurrentCatalog } from '@/components/catalogs/use-catalogs';
import { useTRPC } from '@/components/shared/api/trpc';
import type { Policy } from '@/engine/policy/policy';

/** The policy of the catalog that is open, or else the console's, once it has loaded. */
export function usePolicy(): Policy | undefined {
  const isKnown = !useCatalogs().isPending;
  const catalogId = useCurrentCatalog()?.id;
  return useQuery(useTRPC().policy.get.queryOptions({ catalogId }, { enabled: isKnown })).data?.policy;
}
