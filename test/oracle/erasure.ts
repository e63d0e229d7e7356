import { DuckDBInstance } from '@duckdb/node-api';
import pg from 'pg';
import { factsOf } from '@/engine/catalog/aspects/urn';

/** Each opens a connection for one task, since dbt needs a DuckDB file to itself. */
export const onDuckDb = (path) => async (task) => {
  const instance = await DuckDBInstance.create(path, { threads: '1' });
  const connection = await instance.connect();
  try {
    return await task(async (sql, values) =>
      (await connection.runAndReadAll(sql, values)).getRowObjectsJson(),
    );
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
};
export const onPostgres = (url) => async (task) => {
  const client = new pg.Client(url);
  await client.connect();
  return task(async (sql, values) => (await client.query(sql, values)).rows).finally(() => client.end());
};

export const nameOf = ({ asset }) => factsOf(asset).name.split('.').slice(1).join('.');
export const textsOf = (rows) => rows.map((row) => JSON.stringify(row)).sort();

export async function readEveryTable(run) {
  const tables = await run(`select table_schema || '.' || table_name as name from information_schema.tables
    where table_schema not in ('pg_catalog', 'information_schema') order by 1`);
  const rows = {};
  for (const { name } of tables) rows[name] = textsOf(await run(`select * from ${name}`));
  return rows;
}

/** Returns what each SELECT found. */
export async function erase(run, { tables }, value) {
  const found = {};
  for (const table of tables) found[nameOf(table)] = textsOf(await run(table.select, [value]));
  for (const table of tables) if (table.delete) await run(table.delete, [value]);
  return found;
}

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
