import { groupBy, unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';

import type { Asset, Column } from '@/engine/catalog/types';
import { unseenPlaces } from '@/engine/privacy/unseen-places';
import { likelyPartsOf } from './composite-keys';
import type { Condition, Match } from './conditions';
import type { SubjectContext } from './context';
import type { Who } from './key';
import { describingOthers } from './other-people';
import type { Route } from './routes';
import { storageOf } from './storage';

export interface SubjectGap {
  reason: string;
  assets: string[];
}

/** Returns a function that says what may go wrong with one table's DELETE, when they run in this order. */
export function createCautioner(
  context: SubjectContext,
  routes: readonly Route[],
  who: Who,
  ordered: readonly Condition[],
): (condition: Condition) => string[] {
  const { catalog, derivations } = context;
  const places = new Map(ordered.map(({ table }, at) => [table.asset, at]));
  // A join may stand for a foreign key that the catalog does not have.
  const joined = routes.flatMap(({ key, verdicts }) =>
    [...verdicts.values()]
      .flatMap(({ mentions }) => mentions)
      .filter((column) => derivations.isRoot(column))
      .map((column) => [column, key.origin] as const),
  );
  const referrers = groupBy([...catalog.foreignKeys, ...joined], ([, parent]) => parent.asset);
  return ({ table: { asset }, match, fallback }) => {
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
    const others = describingOthers(context, routes, who, asset).map(({ name }) => name);
    return [
      ...(others.length > 0
        ? [
            `Their rows may describe somebody else too, in ${listOf(others)}. The DELETE takes that with them, so check whether to clear only their own columns.`,
          ]
        : []),
      ...(blockers.length > 0
        ? [
            `Rows that are not theirs may refer to these, by ${listOf(unique(blockers))}. Clear those references first, or a foreign key may make the DELETE fail or cascade to them.`,
          ]
        : []),
      ...unique([match, fallback].flatMap((one) => (one ? doubtsOfValues(context, one) : []))),
      ...(asset.hasSchema
        ? []
        : ['The catalog has no schema for it, so its other columns were not checked for other people.']),
    ];
  };
}

/** Where a statement goes through values that need not be one person's. */
function doubtsOfValues(context: SubjectContext, { route, bridge, parts }: Match): string[] {
  const { key, home, isUnique } = route;
  if (!home || !bridge) return [];
  const earlier = doubtsOfValues(context, bridge.match);
  if (isUnique) return earlier;
  if (key.level !== 'record' && parts.length === 0)
    return [
      `Their rows stay if somebody else in ${home.asset.name} has the same ${home.name}. Check for that first, and find those rows by hand.`,
      ...earlier,
    ];
  const beside = likelyPartsOf(context, route).map(({ name }) => name);
  if (beside.length === 0) return earlier;
  const risk =
    parts.length < beside.length
      ? 'This matches only a part of that, so it may leave their rows or take others.'
      : 'This matches all of that, so their rows stay where a part differs or is empty.';
  return [
    `No key of ${home.asset.name} is declared, and SQL joins it by ${listOf([home.name, ...beside])}. ${risk}`,
    ...earlier,
  ];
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
