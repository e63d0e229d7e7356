import { groupBy, unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';

import type { Asset, Column } from '@/engine/catalog/types';
import { unseenPlaces } from '@/engine/privacy/unseen-places';
import type { Condition } from './conditions';
import type { SubjectContext } from './context';
import { isPartOfKey, type Route } from './routes';
import { storageOf } from './storage';

export interface SubjectGap {
  reason: string;
  assets: string[];
}

/** Returns a function that says what may go wrong with one table's DELETE, when they run in this order. */
export function createCautioner(
  { catalog, derivations }: SubjectContext,
  routes: readonly Route[],
  ordered: readonly Condition[],
): (condition: Condition) => string[] {
  const places = new Map(ordered.map(({ table }, at) => [table.asset, at]));
  // A join may stand for a foreign key that the catalog does not have.
  const joined = routes.flatMap(({ key, verdicts }) =>
    [...verdicts.values()]
      .flatMap(({ mentions }) => mentions)
      .filter((column) => derivations.isRoot(column))
      .map((column) => [column, key.origin] as const),
  );
  const referrers = groupBy([...catalog.foreignKeys, ...joined], ([, parent]) => parent.asset);
  return ({ table: { asset }, match }) => {
    const isEmptiedFirst = (child: Column): boolean => {
      const at = places.get(child.asset) ?? Number.POSITIVE_INFINITY;
      return at < (places.get(asset) ?? 0) && ordered[at]?.match.column.column === child;
    };
    // dbt declares relationships between tables that it rebuilds, and the database enforces none of those.
    const blockers = (referrers.get(asset) ?? [])
      .map(([child]) => child)
      .filter(
        (child) => !isEmptiedFirst(child) && ['source', 'loaded'].includes(storageOf(catalog, child.asset)),
      )
      .map((child) => `${child.asset.name}.${child.name}`);
    const { home } = match.route;
    return [
      ...(blockers.length > 0
        ? [
            `Rows that are not theirs may refer to these, by ${listOf(unique(blockers))}. Clear those references first, or a foreign key may make the DELETE fail or cascade to them.`,
          ]
        : []),
      ...(home && isPartOfKey(home)
        ? [
            `${home.name} is only a part of the key of ${home.asset.name}. Rows are left where somebody else has the same ${home.name}, so look for those by the whole key.`,
          ]
        : []),
      ...(asset.hasSchema
        ? []
        : ['The catalog has no schema for it, so its other columns were not checked for other people.']),
    ];
  };
}

/** Where their data could be without showing. `listed` are the assets that the plan names already. */
export function gapsOf(
  { catalog, policy, unresolved }: SubjectContext,
  listed: ReadonlySet<Asset>,
): SubjectGap[] {
  const others = catalog.assets.filter(
    (asset) => asset.kind === 'dataset' && asset.presence === 'live' && !listed.has(asset),
  );
  const unusable = unique(unresolved).map((entry) => ({
    reason: `"${entry}" in the policy's privacy.keys does not name exactly one column, so that key was not used.`,
    assets: [],
  }));
  return [...unseenPlaces(catalog, policy, others), ...unusable].map(({ reason, assets }) => ({
    reason,
    assets: assets.map(({ urn }) => urn),
  }));
}
