import { unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { dialectNamed } from '@/engine/sql/dialects';
import { type CountRow, readFields } from './counts';
import type { BlindStep } from './dialect';
import { chosenSql, keysOf, nested, type RowsQuery, rolesOf, select } from './histogram-sql';
import type { Subject } from './question';

// The histograms of many ways to generalise a table, from one scan of it. Equal rows are rolled up first, and
// each is then counted once for every combination. GROUPING SETS would do the same, but MySQL lacks them and
// other engines limit them.

export interface CombinationsQuery {
  sql: string;
  combinations: number;
  hasVariety: boolean;
}

/** Runs the query through the guard, and gives a histogram for each of its combinations. */
export type CombinationCounter = (query: CombinationsQuery) => Promise<CountRow[][]>;

/** Each combination has a step for each of the subject's columns, and keeps at least one. */
export function combinationsQuery(
  subject: Subject,
  combinations: readonly (readonly BlindStep[])[],
): CombinationsQuery {
  const keysOfEach = combinations.map((steps) => keysOf(subject, steps));
  const keys = unique(keysOfEach.flat());
  const uses = keys.map((key) => keysOfEach.flatMap((own, at) => (own.includes(key) ? [at + 1] : [])));
  return {
    sql: combinationsSql({ keys, ...rolesOf(subject) }, uses, subject.grammar),
    combinations: combinations.length,
    hasVariety: subject.sensitive !== null,
  };
}

/** `uses` holds, for each key, the numbers of the combinations that group by it. */
export function combinationsSql(
  rows: RowsQuery,
  uses: readonly (readonly number[])[],
  grammar: string,
): string {
  const { sql, names } = chosenSql(rows);
  const grouped = (items: string[], from: string, keys: string[]): string =>
    `${select(items, from)}\nGROUP BY ${keys.join(',\n  ')}`;
  const numbers = dialectNamed(grammar).writing.numbersTable(
    Math.max(...uses.flat()),
    'tried',
    'combination',
  );
  const measures = ['combination', 'group_size', ...(rows.secret ? ['variety'] : [])].join(', ');

  const rolled = grouped([names.join(', '), 'COUNT(*) AS alike'], nested(sql, 'chosen'), [names.join(', ')]);
  const classes = grouped(
    [
      'combination',
      `${rows.person ? 'COUNT(DISTINCT person)' : 'SUM(alike)'} AS group_size`,
      ...(rows.secret ? ['COUNT(DISTINCT secret) AS variety'] : []),
      'SUM(alike) AS group_rows',
    ],
    `${nested(rolled, 'rolled')}\nCROSS JOIN ${numbers}`,
    [
      'combination',
      ...uses.map((of, at) => `CASE WHEN combination IN (${of.join(', ')}) THEN ${names[at]} END`),
    ],
  );
  return grouped(
    [measures, 'COUNT(*) AS group_count', 'SUM(group_rows) AS row_count'],
    nested(classes, 'classes'),
    [measures],
  );
}

/** A histogram for each combination, in their order. */
export function readCombinations(
  rows: readonly (readonly unknown[])[],
  { combinations, hasVariety }: CombinationsQuery,
): CountRow[][] {
  const rowsOfEach = Array.from({ length: combinations }, (): unknown[][] => []);
  for (const [combination, ...cells] of rows) {
    const own = rowsOfEach[Number(combination) - 1];
    if (!own) throw new LineamentError('bad-input', "The warehouse's answer is not the query's result.");
    own.push(cells);
  }
  return rowsOfEach.map((own) =>
    readFields(own, hasVariety ? ['size', 'variety', 'groups', 'rows'] : ['size', 'groups', 'rows']),
  );
}
