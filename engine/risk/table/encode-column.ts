import { type Coded, codesOf, tally } from '../count/grouping';
import { cleanCellSql } from '../csv/clean-cell';
import { type Database, sqlColumn } from './host';

export interface EncodedColumn extends Coded {
  /** How many rows have each code. */
  counts: Int32Array;
  emptyCells: number;
  /** The value that each code stands for. Counting needs none, so they stay in DuckDB until asked for. */
  values(): Promise<string[]>;
}

/** A column with this few values in its first rows seldom has others, which saves a pass to look for them. */
const FEW = { values: 200, rows: 20_000 };
const VALUE = cleanCellSql('raw');

/** Numbers a column's values in sorted order. Only its distinct values are cleaned, which is far less work. */
export async function encodeColumn(
  database: Database,
  position: number,
  rows: number,
): Promise<EncodedColumn> {
  const column = sqlColumn(position);
  const dictionary = `dictionary_${column}`;
  const codes = new Int32Array(rows);
  const valuesIn = (firstRows: number): string =>
    `(SELECT DISTINCT ${column} AS raw FROM cells WHERE rowid < ${firstRows})`;
  const ask = async (sql: string): Promise<string> => (await database.texts(sql))[0] ?? '';

  /** Looks each row up among the values of the first rows, and returns whether all were found. */
  async function encodeFrom(firstRows: number): Promise<boolean> {
    await database.run(`CREATE OR REPLACE TEMP TABLE ${dictionary} AS
      SELECT raw, (dense_rank() OVER (ORDER BY ${VALUE}) - 1)::INTEGER AS code FROM ${valuesIn(firstRows)}`);
    let found = 0;
    const sql = `SELECT cells.rowid::INTEGER, code FROM cells JOIN ${dictionary} ON ${column} = raw`;
    await database.integerPairs(sql, (rowIds, batch) => {
      scatter(batch, rowIds, codes);
      found += batch.length;
    });
    return found === rows;
  }

  const hasFew = Number(await ask(`SELECT count(*)::VARCHAR FROM ${valuesIn(FEW.rows)}`)) <= FEW.values;
  const isWhole = (hasFew && (await encodeFrom(FEW.rows))) || (await encodeFrom(rows));
  if (!isWhole) throw new Error('DuckDB did not return every row.');
  const cardinality = Number(await ask(`SELECT (max(code) + 1)::VARCHAR FROM ${dictionary}`));
  const counts = tally({ codes, cardinality });
  const first = await ask(`SELECT ${VALUE} FROM ${dictionary} WHERE code = 0 LIMIT 1`);
  let values: Promise<string[]> | undefined;
  return {
    codes,
    cardinality,
    counts,
    emptyCells: first === '' ? (counts[0] ?? 0) : 0,
    values() {
      values ??= database.texts(`SELECT any_value(${VALUE}) FROM ${dictionary} GROUP BY code ORDER BY code`);
      return values;
    },
  };
}

/** Numbers a column's cleaned cells in the order in which they come. */
export function encodeCells(cells: readonly string[]): EncodedColumn {
  const { distinct, ...coded } = codesOf(cells);
  const counts = tally(coded);
  return { ...coded, counts, emptyCells: counts[distinct.indexOf('')] ?? 0, values: async () => distinct };
}

/** A join returns its rows in any order. */
function scatter(batch: Int32Array, rowIds: Int32Array, codes: Int32Array): void {
  for (let at = 0; at < batch.length; at++) codes[rowIds[at] ?? 0] = batch[at] ?? 0;
}
