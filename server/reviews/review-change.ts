import type { ChangeRequest } from '@/engine/change/review-change';
import type { Platform } from '@/engine/policy/change-policy';
import type { ReviewView } from '@/engine/reports/views/change-view';
import type { InCatalog, Services } from '@/server/core/caller';
import { askGraph, snapshotOf } from '@/server/core/graph/explore';
import { getPolicy } from '@/server/core/policy/edit-policy';

/** Judges a what-if by the last scan and by the policy as it stands. */
export async function previewReview(
  services: Services,
  { catalogId, ...request }: InCatalog & ChangeRequest,
): Promise<ReviewView> {
  const { policy } = await getPolicy(services, { catalogId });
  const snapshotId = await snapshotOf(services, catalogId);
  return services.graph.ask(snapshotId, 'review', { ...request, policy, now: Date.now() });
}

/** The platforms that the last scan shows, for a person to confirm. */
export async function suggestInventory(services: Services, { catalogId }: InCatalog): Promise<Platform[]> {
  return askGraph(services, catalogId, 'inventory', undefined);
}
