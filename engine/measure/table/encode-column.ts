import { type Coded, tally } from '../count/grouping';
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
  const ask = async (sql: string): Promise<string> => (await database.texts(sql))[0] ?? '';

  /** Returns the number of codes. */
  async function listValuesIn(firstRows: number): Promise<number> {
    await database.run(`CREATE OR REPLACE TEMP TABLE ${dictionary} AS
      SELECT raw, (dense_rank() OVER (ORDER BY ${VALUE}) - 1)::INTEGER AS code
      FROM (SELECT DISTINCT ${column} AS raw FROM cells WHERE rowid < ${firstRows})`);
    return Number(await ask(`SELECT (max(code) + 1)::VARCHAR FROM ${dictionary}`));
  }
  /** Returns whether every row was found in the dictionary. */
  async function lookUpRows(): Promise<boolean> {
    let found = 0;
    const sql = `SELECT cells.rowid::INTEGER, code FROM cells JOIN ${dictionary} ON ${column} = raw`;
    await database.integerPairs(sql, (rowIds, batch) => {
      // A join returns its rows in any order.
      for (let at = 0; at < batch.length; at++) codes[rowIds[at] ?? 0] = batch[at] ?? 0;
      found += batch.length;
    });
    return found === rows;
  }

  let cardinality = await listValuesIn(FEW.rows);
  if (cardinality > FEW.values || !(await lookUpRows())) {
    cardinality = await listValuesIn(rows);
    if (!(await lookUpRows())) throw new Error('DuckDB did not return every row.');
  }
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
