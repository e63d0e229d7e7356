import { uniqueBy } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { SCALE } from '@/engine/findings/scale';
import { DEFAULT_POLICY, type Policy, withoutDefaults } from '@/engine/policy/policy';
import { formatPolicy, parsePolicyText } from '@/engine/policy/policy-text';
import { POLICY_URN, parseStoredPolicy } from '@/engine/policy/stored-policy';
import { isLive } from '@/engine/writeback/entity-view';
import type { Caller, Services } from '@/server/core/caller';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { dismissalOf, headlineOf } from '@/server/core/findings/stored-finding';
import { expireDismissals } from '@/server/core/findings/triage';
import type { Catalog } from '@/server/platform/db/generated/client';
import { openTarget } from '@/server/writeback/open-target';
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
    return [
      { id: row.id, title: headlineOf(row).title, reason, by, until, severity, scale, extent: [...extent] },
    ];
  });
  return { ...policy, dismissals: uniqueBy([...own, ...policy.dismissals], ({ id }) => id) };
}

export async function exportPolicy(caller: Caller, { catalogId }: { catalogId: string }): Promise<string> {
  const catalog = requireCatalog(await caller.db.catalog.findUnique({ where: { id: catalogId } }));
  return formatPolicy(withoutDefaults(await sharedPolicy(caller, catalog)));
}

/** A policy from a file's text, or else from the catalog, as a draft to look over. Nothing is saved. */
export async function importPolicy(
  caller: Caller,
  { catalogId, file }: { catalogId: string; file?: { name: string; text: string } | null },
): Promise<Policy> {
  if (file) return parsePolicyText(file.text, file.name);
  const catalog = requireCatalog(await caller.db.catalog.findUnique({ where: { id: catalogId } }));
  const view = await (await openTarget(caller, catalog, { isAwaited: true })).read([POLICY_URN]);
  const properties = isLive(view, POLICY_URN)
    ? view.get(POLICY_URN)?.datasetProperties?.customProperties
    : null;
  const stored = parseStoredPolicy(properties);
  if (!stored) throw new LineamentError('not-found', 'No policy is stored in this catalog.');
  return {
    ...stored,
    writeBack: catalog.policy ? policyOf(catalog, caller).writeBack : DEFAULT_POLICY.writeBack,
  };
}
