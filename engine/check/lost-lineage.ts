import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { type DamageGap, damageGaps } from '@/engine/change/damage-gaps';
import { readingsOf } from '@/engine/change/impact/readings';
import type { Pairing } from './builds';

/** A malformed record of either side may be the very change, so it counts though nothing else has changed. */
export function damageOfSides({ base, head }: Pairing): DamageGap[] {
  return [base, head].flatMap(({ own }) => damageGaps(own, () => true));
}

/** Whether what the head says of a table of the base, or fails to say, may be the fault of a malformed record. */
export function isDamagedIn({ damage, lostRecords }: Catalog, { urn, aliases }: Asset): boolean {
  const names = [urn, ...aliases];
  return lostRecords > 0 || damage.some((each) => names.includes(each.urn) || each.asset?.urn === urn);
}

/**
 * Whether the head shows what a reader does instead of reading a table: by its SQL, or by other sources
 * for all that came from there. Lineage that has merely gone shows nothing.
 */
export function isRewired(pairing: Pairing, former: Asset, reader: Asset, formerTable: Asset): boolean {
  const [base, head] = [pairing.base.own, pairing.head.own];
  const readings = readingsOf(head);
  // A dbt project lists every parent of its nodes.
  if (reader.customProperties.dbt_package_name !== undefined) return true;
  if (readings.factsOf(reader).length > 0 && !readings.whyUnparsed(reader)) return true;
  const heirs = formerTable.columns
    .flatMap((column) => base.edgesOutOf(column))
    .filter(({ to }) => to !== former && assetOf(to) === former)
    .flatMap(({ to }) => pairing.columnIn(reader, to.name) ?? []);
  return head.sourcesOf(reader).length > 0 && heirs.every((heir) => head.edgesInto(heir).length > 0);
}
