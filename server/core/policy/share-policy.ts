import { uniqueBy } from '@/engine/base/collections';
import { SCALE } from '@/engine/findings/scale';
import { type Policy, withoutDefaults } from '@/engine/policy/policy';
import { formatPolicy } from '@/engine/policy/policy-text';
import type { Caller, InCatalog, Services } from '@/server/core/caller';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { dismissalOf, headlineOf } from '@/server/core/findings/stored-finding';
import { expireDismissals } from '@/server/core/findings/triage';
import type { Catalog } from '@/server/platform/db/generated/client';
import { policyOf } from './catalog-policy';

/** The policy with the console's own dismissals in it: all that a command-line scan needs to agree. */
export async function sharedPolicy(services: Services, catalog: Catalog): Promise<Policy> {
  const policy = policyOf(catalog, services);
  await expireDismissals(services.db, catalog.id);
  const rows = await services.db.finding.findMany({
    where: { catalogId: catalog.id, status: { in: ['dismissed', 'resolved'] } },
    select: { id: true, headline: true, dismissal: true, dismissedUntil: true, firstSeverity: true },
    orderBy: { id: 'asc' },
  });
  const own = rows.flatMap((row) => {
    const dismissal = dismissalOf(row);
    if (!dismissal || dismissal.cause) return [];
    const { reason, by, severity, extent } = dismissal;
    const until = row.dismissedUntil?.toISOString();
    const scale = row.firstSeverity ? SCALE : undefined;
    return [{ id: row.id, title: headlineOf(row).title, reason, by, until, severity, scale, extent }];
  });
  return { ...policy, dismissals: uniqueBy([...own, ...policy.dismissals], ({ id }) => id) };
}

export async function exportPolicy(caller: Caller, { catalogId }: InCatalog): Promise<string> {
  const catalog = requireCatalog(await caller.db.catalog.findUnique({ where: { id: catalogId } }));
  return formatPolicy(withoutDefaults(await sharedPolicy(caller, catalog)));
}
