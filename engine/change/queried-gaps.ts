import { groupBy, unique } from '@/engine/base/collections';
import { DAY, formatDay } from '@/engine/base/duration';
import { count, listOf } from '@/engine/base/prose';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Vertex } from '@/engine/catalog/types';
import { queriesOfColumn } from '@/engine/catalog/usage';
import type { CoverageGap } from './review';

/** Counts that end longer ago than this are not "this month". */
const STILL_CURRENT = 7 * DAY;

/**
 * A doubt for each table in which a changed place was queried in the last month. Lineage shows no query that
 * a person or an unknown tool runs, and the counts do not tell those from a pipeline's.
 */
export function queriedGaps(changed: readonly Vertex[], now: number): [CoverageGap, Asset][] {
  const queried = unique(changed).filter((place) => queriesAt(place) > 0);
  return [...groupBy(queried, assetOf)].map(([table, places]) => {
    const end = table.queries?.end ?? now;
    const period =
      end === 0 || now - end <= STILL_CURRENT ? 'this month' : `in the month to ${formatDay(end)}`;
    const uses = places
      .toSorted((a, b) => queriesAt(b) - queriesAt(a))
      .map((place) => `${nameOf(place)} was queried ${count(queriesAt(place), 'time')}`);
    const gap: CoverageGap = {
      kind: 'queried',
      asset: table.urn,
      queries: Math.max(...places.map(queriesAt)),
      reason: `${listOf(uses)} ${period}.`,
      remedy: `Lineage does not show queries that people run by hand. See who runs them on the Stats and Queries tabs of ${table.name} in DataHub, and tell them. Then add { asset: ${table.qualifiedName}, only: queried, reason, until } to acceptedBlindSpots in the policy.`,
    };
    return [gap, table];
  });
}

function queriesAt(place: Vertex): number {
  return (isColumn(place) ? queriesOfColumn(place) : place.queries?.total) ?? 0;
}

function nameOf(place: Vertex): string {
  return isColumn(place) ? `${place.asset.name}.${place.name}` : place.name;
}
