import { count } from '@/engine/base/prose';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { mention } from '@/engine/catalog/asset-summary';
import { type Damage, everyUrnOf, type Loss } from '@/engine/catalog/damage';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { CoverageGap } from './review';

/** A gap, with the asset by which the policy may accept it. */
export type DamageGap = readonly [CoverageGap, Asset | undefined];

const REMEDY = 'Repair the record at its source, or export the catalog again.';

const CONSEQUENCES: Record<Loss, string> = {
  lineage: 'it may read any table',
  SQL: 'it may read any column',
  schema: 'its columns are not known',
  status: 'it is not known whether it still exists',
};

/** Lost lineage or SQL can hide a reader of anything. Other losses matter where `isReached`. */
export function damageGaps(
  { damage, lostRecords }: Catalog,
  isReached: (asset: Asset) => boolean,
): DamageGap[] {
  const matters = ({ asset, loss }: Damage): boolean =>
    loss === 'lineage' || loss === 'SQL' || !asset || isReached(asset);
  const gaps = damage.filter(matters).map(({ urn, asset, loss }): DamageGap => {
    const type = entityTypeOf(urn);
    if (type && urn === everyUrnOf(type)) return [refusalGap(type), undefined];
    const reason = `The ${loss} of ${asset ? mention(asset) : urn} is in a malformed record, so ${CONSEQUENCES[loss]}.`;
    return [{ kind: 'malformed-record', asset: asset?.urn, reason, remedy: REMEDY }, asset];
  });
  if (lostRecords === 0) return gaps;
  const reason = `${count(lostRecords, 'malformed record names', 'malformed records name')} no asset, so any reader may be missing.`;
  return [[{ kind: 'malformed-record', reason, remedy: REMEDY }, undefined], ...gaps];
}

function refusalGap(entityType: string): CoverageGap {
  return {
    kind: 'malformed-record',
    reason: `The token may not read DataHub's entities of the type ${entityType}, and they may read any table.`,
    remedy: 'Give its user View Entity Page on them.',
  };
}
