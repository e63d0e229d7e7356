import { groupBy, unique } from '@/engine/base/collections';
import { DAY, formatDay } from '@/engine/base/duration';
import { count, listOf } from '@/engine/base/prose';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { queriesOfColumn } from '@/engine/catalog/usage';
import type { CoverageGap } from './review';

/** Counts that end longer ago than this are not "this month". */
const STILL_CURRENT = 7 * DAY;

/**
 * A doubt for each table in which a changed place was queried in the last month, or whose queries could not be
 * read. Lineage shows no query that a person or an unknown tool runs.
 */
export function queriedGaps(
  catalog: Catalog,
  changed: readonly Vertex[],
  now: number,
): [CoverageGap, Asset][] {
  const queried = unique(changed).filter((place) => queriesAt(place) > 0 && !isOnlyPipeline(catalog, place));
  const unseen = unique(changed.map(assetOf)).filter(
    ({ queries, hidesQueries, unreadable }) =>
      !queries && (hidesQueries || unreadable.includes('datasetUsageStatistics')),
  );
  return [
    ...[...groupBy(queried, assetOf)].map(([table, places]): [CoverageGap, Asset] => [
      countedGap(table, places, now),
      table,
    ]),
    ...unseen.map((table): [CoverageGap, Asset] => [unseenGap(table), table]),
  ];
}

/** Whatever builds a table from a place queries it. If only one account does, no person is left. */
function isOnlyPipeline(catalog: Catalog, place: Vertex): boolean {
  if (!assetOf(place).queries?.isOneAccount) return false;
  const reached = new Set([place]);
  for (const from of reached) {
    for (const to of isColumn(from)
      ? catalog.edgesOutOf(from).map((edge) => edge.to)
      : catalog.readersOf(from)) {
      const reader = assetOf(to);
      if (reader.kind !== 'dataset' || reader.presence !== 'live') continue;
      // A view runs nothing until something reads it.
      if (reader.isView) reached.add(to);
      else if (reader.platform === assetOf(place).platform) return true;
    }
  }
  return false;
}

function unseenGap({ urn, name, qualifiedName, unreadable }: Asset): CoverageGap {
  const step = unreadable.includes('datasetUsageStatistics')
    ? 'Read the catalog again'
    : "Give the token's user View Dataset Usage";
  return {
    kind: 'queried',
    asset: urn,
    reason: `The usage of ${name} could not be read, so people may be querying it by hand.`,
    remedy: `${step}, or add { asset: ${qualifiedName}, only: queried, reason, until } to acceptedBlindSpots in the policy.`,
  };
}

function countedGap(table: Asset, places: readonly Vertex[], now: number): CoverageGap {
  const end = table.queries?.end ?? now;
  const period = end === 0 || now - end <= STILL_CURRENT ? 'this month' : `in the month to ${formatDay(end)}`;
  const uses = places
    .toSorted((a, b) => queriesAt(b) - queriesAt(a))
    .map((place) => `${nameOf(place)} was queried ${count(queriesAt(place), 'time')}`);
  return {
    kind: 'queried',
    asset: table.urn,
    queries: Math.max(...places.map(queriesAt)),
    reason: `${listOf(uses)} ${period}.`,
    remedy: `Lineage does not show queries that people run by hand. See who runs them on the Stats and Queries tabs of ${table.name} in DataHub, and tell them. Then add { asset: ${table.qualifiedName}, only: queried, reason, until } to acceptedBlindSpots in the policy.`,
  };
}

function queriesAt(place: Vertex): number {
  return (isColumn(place) ? queriesOfColumn(place) : place.queries?.total) ?? 0;
}

function nameOf(place: Vertex): string {
  return isColumn(place) ? `${place.asset.name}.${place.name}` : place.name;
}
