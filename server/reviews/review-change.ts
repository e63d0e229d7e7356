import type { ChangeRequest } from '@/engine/change/review-change';
import type { Platform } from '@/engine/policy/change-policy';
import type { ReviewView } from '@/engine/reports/views/change-view';
import type { Services } from '@/server/core/caller';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { snapshotOf } from '@/server/core/graph/explore';
import { policyOf } from '@/server/core/policy/catalog-policy';

interface InCatalog {
  catalogId: string;
}

/** Judges a what-if by the last scan and by the policy as it stands. */
export async function previewReview(
  services: Services,
  { catalogId, ...request }: InCatalog & ChangeRequest,
): Promise<ReviewView> {
  const policy = policyOf(
    requireCatalog(await services.db.catalog.findUnique({ where: { id: catalogId } })),
    services,
  );
  return services.graph.queries.review(await snapshotOf(services, catalogId), {
    ...request,
    policy,
    now: Date.now(),
  });
}

/** The platforms that the last scan shows, for a person to confirm. */
export async function suggestInventory(services: Services, { catalogId }: InCatalog): Promise<Platform[]> {
  return services.graph.queries.inventory(await snapshotOf(services, catalogId), undefined);
}
