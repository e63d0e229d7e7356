import { useQuery } from '@tanstack/react-query';
import { useTRPC } from '@/components/api/trpc';
import type { Policy } from '@/engine/policy/policy';

/** The policy in force, once it has loaded. */
export function usePolicy(): Policy | undefined {
  return useQuery(useTRPC().policy.current.queryOptions()).data;
}
