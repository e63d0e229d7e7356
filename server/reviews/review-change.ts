import type { ChangeRequest } from '@/engine/change/review-change';
import type { Platform } from '@/engine/policy/change-policy';
import type { Policy } from '@/engine/policy/policy';
import type { ReviewView } from '@/engine/reports/views/change-view';
import type { InCatalog, Services } from '@/server/core/caller';
import { askGraph, snapshotOf } from '@/server/core/graph/explore';
import { getPolicy } from '@/server/core/policy/edit-policy';
import { lastGoodScan } from '@/server/core/scans/scan-state';

/** What a review is judged by: the last scan, and the policy as it stands. */
export interface Basis {
  scanId: number;
  snapshotId: string;
  policy: Policy;
  policyVersion: number;
  now: number;
}

export async function basisOf(services: Services, catalogId: string): Promise<Basis> {
  const { policy, version: policyVersion } = await getPolicy(services, { catalogId });
  // Read before the snapshot: a scan that ends in between then leaves the review due to be judged again.
  const scanId = (await lastGoodScan(services.db, catalogId))?.id ?? 0;
  return {
    scanId,
    snapshotId: await snapshotOf(services, catalogId),
    policy,
    policyVersion,
    now: Date.now(),
  };
}

export function reviewOn(
  { graph }: Services,
  { snapshotId, policy, now }: Basis,
  request: ChangeRequest,
): Promise<ReviewView> {
  return graph.ask(snapshotId, 'review', { ...request, policy, now });
}

export async function previewReview(
  services: Services,
  { catalogId, ...request }: InCatalog & ChangeRequest,
): Promise<ReviewView> {
  return reviewOn(services, await basisOf(services, catalogId), request);
}

/** The platforms that the last scan shows, for a person to confirm. */
export async function suggestInventory(services: Services, { catalogId }: InCatalog): Promise<Platform[]> {
  return askGraph(services, catalogId, 'inventory', undefined);
}
