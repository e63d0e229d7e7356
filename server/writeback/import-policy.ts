import { LineamentError } from '@/engine/base/errors';
import { DEFAULT_POLICY, type Policy } from '@/engine/policy/policy';
import { parsePolicyText } from '@/engine/policy/policy-text';
import { POLICY_URN, parseStoredPolicy } from '@/engine/policy/stored-policy';
import { isLive } from '@/engine/writeback/entity-view';
import type { Caller } from '@/server/core/caller';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { policyOf } from '@/server/core/policy/catalog-policy';
import { openTarget } from './open-target';

/** A policy from a file's text, or else from the catalog, as a draft to look over. Nothing is saved. */
export async function importPolicy(
  caller: Caller,
  { catalogId, file }: { catalogId: string; file?: { name: string; text: string } | null },
): Promise<Policy> {
  if (file) return parsePolicyText(file.text, file.name);
  const catalog = requireCatalog(await caller.db.catalog.findUnique({ where: { id: catalogId } }));
  const view = await (await openTarget(caller, catalogId)).read([POLICY_URN]);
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
