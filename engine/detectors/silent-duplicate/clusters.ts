import { groupBy } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Exceptions } from '@/engine/policy/exceptions';
import { type Choice, chooseKeeper } from './choose-keeper';
import { familiesOf } from './relatedness';
import type { NamedTable } from './table-name';

export interface Cluster extends Choice {
  /** No lineage joins any of these to the keeper. */
  copies: [NamedTable, ...NamedTable[]];
  /** The reason of the exception that forces it. */
  forcedBy?: string;
}

export function membersOf({ keeper, copies }: Cluster): NamedTable[] {
  return [keeper, ...copies];
}

/** The same name on another platform. Deprecating either could retire an application's own table. */
export function mayBeReplicated(cluster: Cluster): boolean {
  const platformOf = ({ asset: { platform, customProperties } }: NamedTable): unknown =>
    platform === 'dbt' ? (customProperties.manifest_adapter ?? platform) : platform;
  const namesakes = groupBy(membersOf(cluster), ({ asset }) => squash(asset.name));
  return (
    !cluster.forcedBy && [...namesakes.values()].some((tables) => new Set(tables.map(platformOf)).size > 1)
  );
}

/** Tables that share only their columns may hold two measures, so a person looks before either is retired. */
export function isNamedAlike({ keeper, copies, forcedBy }: Cluster): boolean {
  const isAlike = ({ stem }: NamedTable): boolean =>
    stem.join() === keeper.stem.join() || stem.some((word) => keeper.stem.includes(word));
  return forcedBy !== undefined || copies.every(isAlike);
}

/** Of tables that look alike, those that nothing explains. Suppressed pairs can split them into several clusters. */
export function clustersOf(
  group: readonly NamedTable[],
  catalog: Catalog,
  exceptions: Exceptions,
): Cluster[] {
  const families = familiesOf(
    group.map(({ asset }) => asset),
    catalog,
  );
  if (families.length < 2) return [];
  const familyOf = new Map(
    families.flatMap((family) => family.map((asset): [Asset, Asset[]] => [asset, family])),
  );
  const isKin = (a: NamedTable, b: NamedTable): boolean => familyOf.get(a.asset) === familyOf.get(b.asset);

  const clusters: Cluster[] = [];
  for (let [first, ...others] = group; first && others.length > 0; ) {
    const all: [NamedTable, ...NamedTable[]] = [first, ...others];
    const { keeper } = chooseKeeper(all, catalog);
    const kin = familyOf.get(keeper.asset) ?? [];
    const isExcused = ({ asset }: NamedTable): boolean =>
      kin.some((member) => exceptions.suppressesPair(member, asset));
    const strangers = all.filter((table) => !isKin(table, keeper));
    const [copy, ...more] = strangers.filter((table) => !isExcused(table));
    // The reason must hold against the copies, not against the keeper's own kin.
    if (copy) {
      const { reason } = chooseKeeper([keeper, copy, ...more], catalog);
      clusters.push({ keeper, reason, copies: [copy, ...more] });
    }
    [first, ...others] = strangers.filter(isExcused);
  }
  return clusters;
}
