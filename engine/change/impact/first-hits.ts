import { isCopy } from '@/engine/catalog/graph/is-copy';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import type { Effect } from '../review';
import { readersOfGainedName } from './gained-name';
import { firstHit, type Hit, startAt, UNUSED, type UpstreamChange } from './hit';
import { listedHitsAlong, listedHitsOfWider, listedHitsOn } from './listed-hits';
import { listedSqlOf } from './listed-sql';
import { type Readings, readingsOf } from './readings';

type StarUse = SqlFacts['starUses'][number]['into'];

const WIDTH_HARMS: Record<StarUse, [Effect, string]> = {
  union: ['hard-break', 'It selects * into a UNION, whose branches no longer have the same columns.'],
  'uneven-union': [
    'hard-break',
    'It selects * into a UNION, whose branches no longer have the same columns.',
  ],
  insert: ['hard-break', 'It inserts * by position, so the columns no longer line up.'],
  grouping: ['hard-break', 'It selects * beside a GROUP BY, which lacks the new column.'],
  row: ['hard-break', 'It selects * in a subquery that must keep its number of columns.'],
  value: ['silent-break', 'It makes one value of all the columns, so that value changes.'],
  'alias-list': ['silent-break', 'It names columns by their position after a *, so the names shift.'],
  distinct: ['silent-break', 'It selects * into a DISTINCT, so other rows now count as equal.'],
};

/** Where a change starts, where a star passes it on unharmed, and the readers that feel it first. */
export function firstHits(catalog: Catalog, change: UpstreamChange): Hit[] {
  const readings = readingsOf(catalog);
  switch (change.kind) {
    case 'dropped':
      return throughStars(change.columns.map(startAt), (hit) => readersOfGone(catalog, hit, 'dropped'));
    case 'renamed':
      return throughStars(change.columns.map(startAt), (hit) => [
        ...readersOfGone(catalog, hit, 'renamed'),
        ...(hit.at.name.includes('.') ? [] : readersOfGainedName(catalog, hit, change.to)),
      ]);
    case 'added':
      // A new field changes the width of no table.
      if (change.name.includes('.')) return [startAt(change.table)];
      return throughStars([startAt(change.table)], (hit) => [
        ...readersOfGainedName(catalog, hit, change.name),
        ...readersOfWider(catalog, hit),
      ]);
    case 'widened':
      return throughStars(change.columns.map(startAt), (hit) =>
        catalog
          .edgesOutOf(hit.at as Column)
          .filter((edge) => isColumn(edge.to) && isCopy(catalog, edge))
          .map((edge) => firstHit(hit, edge.to, null, '', edge)),
      );
    case 'altered':
      return change.columns.map(startAt).flatMap((start) => [
        start,
        ...catalog
          .edgesOutOf(start.at as Column)
          .filter(({ expression }) => !expression?.startsWith(UNUSED))
          .map((edge) => ({
            ...firstHit(start, edge.to, change.effect, `${describeUse(edge)} ${change.how}`, edge),
            isCopy: isColumn(edge.to) && isCopy(catalog, edge),
          })),
      ]);
    case 'whole': {
      const start = startAt(change.table);
      const reason = `It reads ${change.table.name}, ${change.how}.`;
      return [
        start,
        ...readings.readersOf(change.table).map((reader) => firstHit(start, reader, change.effect, reason)),
      ];
    }
  }
}

/** "It is computed from orders.total." */
export function describeUse({ from, to, kind }: Edge): string {
  const source = `${from.asset.name}.${from.name}`;
  if (kind === 'indirect') return `${source} decides its rows.`;
  if (!isColumn(to)) return `It reads ${source}.`;
  return `It ${kind === 'copy' ? 'copies' : kind === 'transform' ? 'is computed from' : 'comes from'} ${source}.`;
}

function throughStars(starts: Hit[], next: (hit: Hit) => Hit[]): Hit[] {
  const hits = [...starts];
  const passed = new Set(starts.map(({ at }) => at));
  for (const hit of hits) {
    for (const following of hit.effect === null ? next(hit) : []) {
      if (following.effect === null && passed.has(following.at)) continue;
      if (following.effect === null) passed.add(following.at);
      hits.push(following);
    }
  }
  return hits;
}

function readersOfGone(catalog: Catalog, hit: Hit, how: 'dropped' | 'renamed'): Hit[] {
  const readings = readingsOf(catalog);
  const column = hit.at as Column;
  const name = `${column.asset.name}.${column.name}`;
  const names = `It names ${name}, which ${how === 'dropped' ? 'is gone' : 'has another name'}.`;

  const alongEdges = catalog.edgesOutOf(column).flatMap((edge): Hit[] => {
    const { to } = edge;
    const listed = listedHitsAlong(catalog, hit, edge);
    if (listed) return listed;
    const reach = (effect: Effect | null, reason: string): Hit[] => [firstHit(hit, to, effect, reason, edge)];
    const need = readings.needOf(assetOf(to), column);
    if (need === null || need === 'by-name') return reach('hard-break', names);
    if (need === 'by-position' && how === 'dropped')
      return reach('hard-break', `It needs ${name} by its position, under a star.`);
    if (isPassedByStar(readings, edge) || isPassedInStruct(edge)) return reach(null, '');
    if (need === 'by-position') return [];
    // SQL that does not show the edge may not be the SQL that made it.
    if (edge.origin === 'catalog') return reach('hard-break', names);
    return reach('silent-break', `It takes ${name} without naming it, and will run on without it.`);
  });

  // The reader's own schema may be out of date, so that its edge dangles. Its SQL fails all the same.
  const unlinked = readings
    .danglingFrom(column.asset)
    .filter(({ from, to }) => from.column === column.name && readings.needOf(to.asset, column) === 'by-name')
    .filter(({ to }) => !listedSqlOf(catalog, to.asset)?.useOf(column))
    .map(({ to }) => firstHit(hit, to.asset, 'hard-break', names));
  const starring = new Set(alongEdges.filter(({ effect }) => effect === null).map(({ at }) => assetOf(at)));
  const narrowed = (
    how === 'dropped' && !column.name.includes('.') ? readings.tablesReading(column.asset) : []
  ).flatMap((reader) =>
    starUsesOf(readings, reader, column.asset)
      .filter((into) => into === 'distinct' || (into === 'insert' && starring.has(reader)))
      .map((into) => firstHit(hit, reader, ...WIDTH_HARMS[into])),
  );
  const listing = readings
    .tablesReading(column.asset)
    .flatMap((reader) => listedHitsOn(catalog, hit, reader, how));
  return [...alongEdges, ...unlinked, ...narrowed, ...listing];
}

function isPassedByStar(readings: Readings, { from, to }: Edge): boolean {
  const facts = readings.factsOf(assetOf(to));
  const outputs = facts.flatMap((statement) => statement.outputs.filter(({ column }) => column === to));
  // A star over a table with no schema yields whatever its readers name, and lists no output.
  if (outputs.length === 0) return isColumn(to) && to.name.toLowerCase() === from.name.toLowerCase();
  return outputs.some((output) => output.starred().includes(from));
}

/** A struct that is copied whole takes along whichever fields it has. */
function isPassedInStruct({ from, to, kind }: Edge): boolean {
  return kind === 'copy' && isColumn(to) && from.name.includes('.') && to.name.includes('.');
}

function readersOfWider(catalog: Catalog, hit: Hit): Hit[] {
  const readings = readingsOf(catalog);
  const table = assetOf(hit.at);
  return readings.tablesReading(table).flatMap((reader) => {
    const harms = starUsesOf(readings, reader, table).map((into) =>
      firstHit(hit, reader, ...WIDTH_HARMS[into]),
    );
    const passesOn = readings
      .factsOf(reader)
      .some(({ outputs }) => outputs.some((output) => output.starred().some(({ asset }) => asset === table)));
    if (harms.length > 0) return harms;
    return passesOn ? [firstHit(hit, reader, null, '')] : listedHitsOfWider(catalog, hit, reader);
  });
}

export function starUsesOf(readings: Readings, reader: Asset, table: Asset): StarUse[] {
  return readings
    .factsOf(reader)
    .flatMap(({ starUses }) => starUses.filter((use) => use.table === table).map(({ into }) => into));
}
