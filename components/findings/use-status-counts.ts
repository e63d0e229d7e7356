import { useQuery } from '@tanstack/react-query';
import { useTRPC } from '@/components/shared/api/trpc';
import type { Severity } from '@/engine/base/severity';
import type { Shelf } from '@/engine/findings/inbox';

export interface ShelfCounts extends Record<Exclude<Shelf, 'open' | 'regressed'> | 'attention', number> {
  /** Of those that need attention. */
  ofSeverity(severity: Severity): number;
}

export function useShelfCounts(catalogId: string): ShelfCounts | undefined {
  const facets = useQuery(useTRPC().findings.facets.queryOptions({ catalogId })).data;
  if (!facets) return undefined;
  const of = (facet: 'status' | 'severity', wanted: Shelf | Severity): number =>
    facets[facet].find(({ value }) => value === wanted)?.count ?? 0;
  return {
    attention: of('status', 'open') + of('status', 'regressed'),
    backlog: of('status', 'backlog'),
    dismissed: of('status', 'dismissed'),
    resolved: of('status', 'resolved'),
    ofSeverity: (severity) => of('severity', severity),
  };
}
