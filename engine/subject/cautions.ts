import { groupBy, unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';

import type { Asset, Column } from '@/engine/catalog/types';
import { unseenPlaces } from '@/engine/privacy/unseen-places';
import type { SubjectContext } from './context';
import type { Who } from './key';
import type { Condition, Match } from './matches';
import { describingOthers } from './other-people';
import type { Route } from './routes';
import { referrersOf, type Sharing } from './shared-rows';
import { storageOf } from './storage';
import { unexplainedSources } from './unlinked';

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
  sharing: Sharing,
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
      const isAllDeleted = referrersOf(sharing, child.asset).length === 0;
      return isAllDeleted && at < (places.get(asset) ?? 0) && ordered[at]?.match.column.column === child;
    };
    const guarded = referrersOf(sharing, asset).map(({ value }) => value.column);
    // dbt declares relationships between tables that it rebuilds, and the database enforces none of those.
    const blockers = (referrers.get(asset) ?? [])
      .map(([child]) => child)
      .filter(
        (child) =>
          !isEmptiedFirst(child) &&
          !guarded.includes(child) &&
          ['source', 'loaded'].includes(storageOf(catalog, child.asset)),
      )
      .map((child) => `${child.asset.name}.${child.name}`);
    const others = describingOthers(context, routes, who, asset).map(({ name }) => name);
    return [
      ...(guarded.length > 0 ? [describeSharing(guarded)] : []),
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
      ...unique([match, fallback].flatMap((one) => (one ? doubtsOfValues(one) : []))),
      ...(asset.hasSchema
        ? []
        : ['The catalog has no schema for it, so its other columns were not checked for other people.']),
    ];
  };
}

export function describeSharing(referrers: readonly Column[]): string {
  const names = unique(referrers.map(({ asset, name }) => `${asset.name}.${name}`));
  return `The DELETE leaves any row that somebody else's points to, by ${listOf(names)}. Take their key and details out of those by hand.`;
}

/** Where a statement goes through values that need not be one person's, and so may leave rows of theirs. */
function doubtsOfValues(match: Match): string[] {
  const own = doubtOfValues(match);
  return [...(own ? [own] : []), ...(match.bridge ? doubtsOfValues(match.bridge.match) : [])];
}

function doubtOfValues({ route, bridge, parts, formula }: Match): string | null {
  const { key, home, isUnique, surrogate } = route;
  if (!home || !bridge) return null;
  if (surrogate && !formula) return null;
  if (surrogate)
    return `Their rows stay if ${listOf(surrogate.inputs.map(({ name }) => name))} no longer have the values from which ${surrogate.column.name} was made.`;
  const likely = route.parts.likely.map(({ name }) => name);
  if (likely.length > 0) {
    const risk =
      parts.length > 0
        ? `This matches ${listOf(parts.map(({ column }) => column.column.name))} too, so their rows stay where that differs or is empty.`
        : `This matches ${home.name} alone, so their rows stay if somebody else has the same one.`;
    return `No key of ${home.asset.name} is declared, and SQL joins it by ${listOf([home.name, ...likely])}. ${risk}`;
  }
  return isUnique || key.level === 'record' || parts.length > 0
    ? null
    : `Their rows stay if somebody else in ${home.asset.name} has the same ${home.name}. Check for that first, and find those rows by hand.`;
}

/** Where their data could be without showing. `listed` are the assets that the plan names already. */
export function gapsOf(context: SubjectContext, who: Who, listed: ReadonlySet<Asset>): SubjectGap[] {
  const { catalog, policy, unresolved } = context;
  const others = catalog.assets.filter(
    (asset) => asset.kind === 'dataset' && asset.presence === 'live' && !listed.has(asset),
  );
  const unusable = unique(unresolved).map((entry) => ({
    reason: `"${entry}" in the policy's privacy.keys does not name exactly one column, so that key was not used.`,
    assets: [],
  }));
  const unseen = unseenPlaces(catalog, policy, others);
  const counted = new Set(unseen.flatMap(({ assets }) => assets));
  const unexplained = unexplainedSources(
    context,
    who,
    others.filter((asset) => !counted.has(asset)),
  );
  return [...unseen, ...unexplained, ...unusable].map(({ reason, assets }) => ({
    reason,
    assets: assets.map(({ urn }) => urn),
  }));
}
