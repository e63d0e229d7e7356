import { assetOf } from '@/engine/catalog/place';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { hasColumn, isSameName } from '@/engine/change/current-columns';
import { dialectNamed } from '@/engine/sql/dialects';
import { grammarOf } from '../diff-schema';
import type { Effect } from '../review';
import { firstHit, type Hit } from './hit';
import { listedSqlOf } from './listed-sql';
import { readingsOf } from './readings';

/** The readers in which a name means something else once the hit's table has a column of that name. */
export function readersOfGainedName(catalog: Catalog, hit: Hit, name: string): Hit[] {
  const readings = readingsOf(catalog);
  const table = assetOf(hit.at);
  return readings.tablesReading(table).flatMap((reader) => {
    const [harm] = [
      ...readings.factsOf(reader).flatMap((facts) => clashesIn(facts, reader, table, name)),
      ...clashInList(catalog, reader, table, name),
    ];
    return harm ? { ...firstHit(hit, reader, ...harm), name } : [];
  });
}

function clashesIn(
  { bareNames, outputs }: SqlFacts,
  reader: Asset,
  table: Asset,
  name: string,
): [Effect, string][] {
  const column = `${table.name}.${name}`;
  const effects = bareNames
    .filter((bare) => isSameName(bare.name, name))
    .flatMap(({ rivals }) => rivals.flatMap((rival) => (rival.table === table ? rival.effect : [])));
  if (effects.includes('ambiguous'))
    return [['hard-break', `It names ${name} without its table, and ${column} makes that ambiguous.`]];
  if (effects.includes('captured'))
    return [['silent-break', `It names ${name} without its table, which now means ${column}.`]];

  const starred = outputs.findIndex((output) => output.starred().some(({ asset }) => asset === table));
  const namesake = outputs.findIndex((output) => isSameName(output.column.name, name));
  if (starred === -1 || namesake === -1) return [];
  const twice = `Its star brings in ${column} beside its own ${name}`;
  if (!dialectNamed(grammarOf(reader)).names.renamesDuplicates) return [['hard-break', `${twice}.`]];
  return starred < namesake ? [['silent-break', `${twice}, and takes over that name.`]] : [];
}

/** A macro that writes the table's other columns bare will write the new one so too. */
function clashInList(catalog: Catalog, reader: Asset, table: Asset, name: string): [Effect, string][] {
  const sql = listedSqlOf(catalog, reader);
  const spans = table.columns.flatMap((column) => {
    const use = sql?.useOf(column);
    return use?.fate === 'left-out' ? use.spans : [];
  });
  const rival = readingsOf(catalog)
    .factsOf(reader)
    .flatMap(({ bareNames }) => bareNames.filter(({ span }) => spans.some(([start]) => start === span?.[0])))
    .flatMap(({ rivals }) => rivals)
    .find((other) => other.effect === 'ambiguous' && hasColumn(catalog, other.table, name));
  return rival
    ? [['hard-break', `A macro will list ${name} without its table, and ${rival.table.name} has one too.`]]
    : [];
}
