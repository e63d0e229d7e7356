import { uniqueBy } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { placeKey } from '@/engine/catalog/place';
import type { Caller } from '@/server/core/caller';
import { requireFinding } from '@/server/core/findings/get-finding';
import { storedProposalOf } from '@/server/core/findings/stored-finding';
import { addExceptions } from '@/server/core/policy/edit-policy';
import { type ApprovalResult, approveRemoval } from './approve';

interface Decision {
  catalogId: string;
  id: string;
  /** The key of the label group. */
  group: string;
  reason: string;
  /** The previewed removal of its labels, if the analyst wants that too. */
  removal?: { basis: number; digests: string[] } | null;
}

/**
 * Records that a column and its copies are not personal data. If the removal of their labels is not approved,
 * nothing is recorded, and the result says why.
 */
export async function declareNotPersonal(
  caller: Caller,
  { catalogId, id, group, reason, removal }: Decision,
): Promise<ApprovalResult | null> {
  const finding = await requireFinding(caller.db, catalogId, id);
  const { fix } = storedProposalOf(finding);
  const own = fix && 'groups' in fix ? fix.groups.find(({ root }) => placeKey(root) === group) : undefined;
  if (!own) throw new LineamentError('not-found', 'The finding no longer has this column.');

  const result = removal
    ? await approveRemoval(caller, catalogId, { ...removal, id: finding.id, group, reason })
    : null;
  if (result?.outcome === 'changed' || result?.outcome === 'refused') return result;

  // A label that stays would otherwise go on calling its copies personal.
  const columns = uniqueBy([own.root, ...own.labelled.map(({ column }) => column)], placeKey);
  await addExceptions(caller, {
    catalogId,
    exceptions: columns.map(({ asset, column }) => ({
      ...{ action: 'suppress', detector: finding.detector, asset, reason },
      column: column ?? undefined,
    })),
  });
  return result;
}
