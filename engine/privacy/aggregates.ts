import { isPresent } from '@/engine/base/collections';
import { singular, wordSet, wordsOf } from '@/engine/base/words';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import { isAggregateCall, sourcesOf, type Term } from '@/engine/sql/term';
import type { TraitClass } from './column-class';
import { english } from './languages/english';
import { lexiconOf } from './names/lexicon';

/** What the classifier knows so far. */
export interface Known {
  identifies(column: Column): boolean;
  carriedBy(column: Column): TraitClass | null;
  isRecordKey(column: Column): boolean;
}

const STATISTIC = /\b(?:count|countd|count_if|approx_count_distinct|sum|avg|average|median|stddev)\s*\(/i;
const WINDOWED = /\bover\s*\(/i;
const HEADCOUNT =
  /^(?:n|cnt|count|headcount|(?:n|num|number_of|total|count)_(?:customers|members|patients|people|users|employees)|(?:customer|member|patient|person|people|user|employee|row)s?_(?:count|cnt))$/i;
const MEAN = /^(?:avg|average|mean|median)[_ ]/i;
const TALLY = /^(?:n|num|total)_|(?:count|cnt|s)$/i;
const SUMMARIES = wordSet('summary rollup cube');

/** Whether each row stands for a group of people. Without SQL, expressions and then names have to say. */
export function isAggregate(catalog: Catalog, asset: Asset, known: Known): boolean {
  const isRowKey = (column: Column): boolean => known.identifies(column) || known.isRecordKey(column);
  const statements = catalog.sqlFacts.get(asset);
  if (statements) return statements.every((facts) => groupsPeople(facts, known, isRowKey));
  return (
    !asset.columns.some((column) => known.identifies(column)) &&
    looksGrouped(catalog, asset, known) &&
    !asset.columns.some((column) => known.isRecordKey(column))
  );
}

/** Whether an aggregate lists its rows' values, and does not sum them up. */
export function collects({ expression }: Edge): boolean {
  return /(_agg|listagg|collect_\w+|group_concat|grouparray|\blist)\s*\(/i.test(expression ?? '');
}

/** Whether every GROUP BY in a table's SQL keeps each person's rows apart. */
export function isGroupedByPerson(catalog: Catalog, asset: Asset, known: Known): boolean {
  return (catalog.sqlFacts.get(asset) ?? []).some(({ groupings, columnOf }) => {
    const hasPerson = (keys: readonly Term[]): boolean =>
      keys
        .flatMap((key) => [...sourcesOf(key).keys()].map(columnOf))
        .some((column) => column && known.identifies(column));
    return groupings.length > 0 && groupings.every(hasPerson);
  });
}

/** A headcount settles it. A mean may be one person's and a `daily_export` one day's, and nobody groups by birthday. */
function looksGrouped(catalog: Catalog, { name, columns }: Asset, known: Known): boolean {
  if (columns.some((column) => HEADCOUNT.test(column.name))) return true;
  const isFigure = (column: Column): boolean =>
    !catalog.edgesInto(column).some((edge) => isCopy(catalog, edge)) && column.type !== 'date';
  const isBirthday = (column: Column): boolean => {
    const found = known.carriedBy(column);
    return found?.family === 'birth-date' && !found.isCoarse;
  };
  const countsKeys = (column: Column): boolean =>
    column.type === 'number' &&
    TALLY.test(column.name) &&
    catalog.edgesInto(column).some(({ from }) => known.identifies(from) || known.isRecordKey(from));
  const isNamedSo = wordsOf(name).some(
    (word) => lexiconOf(english).is('totals', singular(word)) || SUMMARIES.has(word),
  );
  const hasTotals = columns.some(
    (column) =>
      MEAN.test(column.name) ||
      isStatistic(catalog, column) ||
      countsKeys(column) ||
      (isNamedSo && isFigure(column)),
  );
  return hasTotals && !columns.some(isBirthday);
}

/** Whether a catalog's expression makes the column a count, a sum or a mean. */
export function isStatistic(catalog: Catalog, column: Column): boolean {
  return catalog
    .edgesInto(column)
    .some(
      ({ expression }) => expression !== null && STATISTIC.test(expression) && !WINDOWED.test(expression),
    );
}

/** A GROUP BY in a CTE may be joined back to people, so it counts only if nothing personal gets past it. */
function groupsPeople(
  { outputs, groupings, columnOf }: SqlFacts,
  known: Known,
  isRowKey: (column: Column) => boolean,
): boolean {
  const parts = splitAtAggregates(outputs.map(({ term }) => term));
  if (!parts.hasAggregate) return false;
  const passing = [...parts.bare].flatMap((term) => (term.kind === 'column' && columnOf(term)) || []);
  const personal = passing.filter((column) => known.carriedBy(column) || isRowKey(column));
  const columnsIn = (keys: readonly Term[]): Column[] =>
    keys.flatMap((key) => [...sourcesOf(key).keys()].map(columnOf)).filter(isPresent);
  const outermost = groupings.at(-1);
  if (!outermost) return passing.length === 0;
  // `customer_id % 10` is ten crowds.
  const isOfMany = (keys: readonly Term[]): boolean =>
    !columnsIn(keys.filter((key) => key.kind !== 'call' || !/^(%|mod)$/.test(key.name))).some(isRowKey);
  // Each branch of a union has a GROUP BY of its own.
  const grouped = new Set(groupings.filter(isOfMany).flatMap(columnsIn));
  return isOfMany(outermost) && personal.every((column) => grouped.has(column));
}

/** The parts of some terms that lie outside every aggregate. A window function keeps its rows, so it is none. */
export function splitAtAggregates(terms: readonly Term[]): { bare: Set<Term>; hasAggregate: boolean } {
  const bare = new Set(terms);
  let hasAggregate = false;
  for (const term of bare) {
    if (term.kind !== 'call' || term.name === 'given') continue;
    if (term.name !== 'over' && isAggregateCall(term.name)) {
      hasAggregate = true;
      continue;
    }
    const [windowed, ...keys] = term.name === 'over' ? term.args : [];
    // `rank() over (order by count(*))` ranks groups.
    hasAggregate ||= keys.length > 0 && splitAtAggregates(keys).hasAggregate;
    for (const arg of windowed?.kind === 'call' ? windowed.args : term.args) bare.add(arg);
  }
  return { bare, hasAggregate };
}
