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

/** Numbers a column's values in sorted order. Only its distinct values are cleaned, which is far less work. */
export async function encodeColumn(
  database: Database,
  position: number,
  rows: number,
): Promise<EncodedColumn> {
  const column = sqlColumn(position);
  const dictionary = `dictionary_${column}`;
  const value = cleanCellSql('raw');
  await database.run(`CREATE OR REPLACE TABLE ${dictionary} AS
    SELECT raw, (dense_rank() OVER (ORDER BY ${value}) - 1)::INTEGER AS code
    FROM (SELECT DISTINCT ${column} AS raw FROM cells)`);

  const codes = new Int32Array(rows);
  let [received, cardinality] = [0, 0];
  await database.integerPairs(
    `SELECT cells.rowid::INTEGER, code FROM cells JOIN ${dictionary} ON ${column} = raw`,
    (rowIds, batch) => {
      cardinality = Math.max(cardinality, scatter(batch, rowIds, codes) + 1);
      received += batch.length;
    },
  );
  if (received !== rows) throw new Error(`DuckDB returned ${received} of ${rows} rows.`);

  const counts = tally({ codes, cardinality });
  const [first] = await database.texts(`SELECT ${value} FROM ${dictionary} WHERE code = 0 LIMIT 1`);
  let values: Promise<string[]> | undefined;
  return {
    codes,
    cardinality,
    counts,
    emptyCells: first === '' ? (counts[0] ?? 0) : 0,
    values() {
      values ??= database.texts(`SELECT any_value(${value}) FROM ${dictionary} GROUP BY code ORDER BY code`);
      return values;
    },
  };
}

/** A join returns its rows in any order. Returns the highest code. */
function scatter(batch: Int32Array, rowIds: Int32Array, codes: Int32Array): number {
  let highest = 0;
  for (let at = 0; at < batch.length; at++) {
    const code = batch[at] ?? 0;
    codes[rowIds[at] ?? 0] = code;
    if (code > highest) highest = code;
  }
  return highest;
}
