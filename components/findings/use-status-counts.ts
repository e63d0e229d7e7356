import { useQuery } from '@tanstack/react-query';
import { useTRPC } from '@/components/shared/api/trpc';
import type { Severity } from '@/engine/base/severity';
import type { InboxStatus } from '@/engine/findings/inbox';

export interface StatusCounts
  extends Record<Exclude<InboxStatus, 'open' | 'regressed'> | 'attention', number> {
  /** Of those that need attention. */
  ofSeverity(severity: Severity): number;
}

export function useStatusCounts(catalogId: string): StatusCounts | undefined {
  const facets = useQuery(useTRPC().findings.facets.queryOptions({ catalogId })).data;
  if (!facets) return undefined;
  const of = (facet: 'status' | 'severity', wanted: InboxStatus | Severity): number =>
    facets[facet].find(({ value }) => value === wanted)?.count ?? 0;
  return {
    attention: of('status', 'open') + of('status', 'regressed'),
    backlog: of('status', 'backlog'),
    dismissed: of('status', 'dismissed'),
    resolved: of('status', 'resolved'),
    ofSeverity: (severity) => of('severity', severity),
  };
}
