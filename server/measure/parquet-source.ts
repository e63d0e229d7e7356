import { LineamentError } from '@/engine/base/errors';
import { formatNumber } from '@/engine/base/prose';
import { cleanCell } from '@/engine/risk/csv/clean-cell';
import { SAMPLE_ROWS } from '@/engine/risk/csv/layout';
import { PLAIN_CSV } from '@/engine/risk/files/format';
import { type Database, isOutOfMemory, sqlColumn, sqlString, type TableFile } from '@/engine/risk/table/host';
import type { Source } from '@/engine/risk/table/source';

/** Every value becomes text and a null an empty cell, so the result is that of the same table as CSV. */
export async function openParquet(database: Database, { name, path }: TableFile): Promise<Source> {
  const explain = (error: unknown): never => {
    if (isOutOfMemory(error)) throw error;
    throw new LineamentError(
      'bad-input',
      `${name} is a Parquet file that is damaged, cut short or encrypted.`,
    );
  };
  const file = `read_parquet(${sqlString(path)}, hive_partitioning = false)`;
  const names = await database.texts(`SELECT column_name FROM (DESCRIBE FROM ${file})`).catch(explain);
  const rows = `${file} AS file(${names.map((_, position) => sqlColumn(position))})`;
  const textOf = (position: number): string => `coalesce(${sqlColumn(position)}::VARCHAR, '')`;

  // So that a timestamp reads the same on every machine.
  await database.run("SET TimeZone = 'UTC'");
  const cells = await database
    .texts(`SELECT unnest([${[...names.keys()].map(textOf)}]) FROM (FROM ${rows} LIMIT ${SAMPLE_ROWS})`)
    .catch(explain);
  return {
    name,
    format: PLAIN_CSV,
    headers: names.map(cleanCell),
    headerLine: null,
    sample: Array.from({ length: cells.length / names.length }, (_, row) =>
      cells.slice(row * names.length, (row + 1) * names.length).map(cleanCell),
    ),
    async load(positions) {
      const columns = positions.map((position) => `${textOf(position)} AS ${sqlColumn(position)}`);
      await database
        .run(`CREATE OR REPLACE TEMP TABLE cells AS SELECT ${columns} FROM ${rows}`)
        .catch(explain);
      return [];
    },
    locate: async (row) => `row ${formatNumber(row + 1)}`,
  };
}
