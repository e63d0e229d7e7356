import { useQuery } from '@tanstack/react-query';
import { useTRPC } from '@/components/shared/api/trpc';
import type { Severity } from '@/engine/base/severity';
import type { DueFilter } from '@/engine/findings/due-dates';
import type { InboxStatus } from '@/engine/findings/inbox';

export interface StatusCounts
  extends Record<Exclude<InboxStatus, 'open' | 'regressed'> | 'attention' | DueFilter, number> {
  /** Of those that need attention. */
  ofSeverity(severity: Severity): number;
}

export function useStatusCounts(catalogId: string): StatusCounts | undefined {
  const facets = useQuery(useTRPC().findings.facets.queryOptions({ catalogId })).data;
  if (!facets) return undefined;
  const of = (facet: 'status' | 'severity' | 'due', wanted: InboxStatus | Severity | DueFilter): number =>
    facets[facet].find(({ value }) => value === wanted)?.count ?? 0;
  return {
    attention: of('status', 'open') + of('status', 'regressed'),
    backlog: of('status', 'backlog'),
    dismissed: of('status', 'dismissed'),
    resolved: of('status', 'resolved'),
    overdue: of('due', 'overdue'),
    soon: of('due', 'soon'),
    ofSeverity: (severity) => of('severity', severity),
  };
}
