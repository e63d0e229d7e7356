// The engines that `npm test` counts in. Each is an `Engine` of `warehouses/suite.ts`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { expect, vi } from 'vitest';
import { createDatabase } from '@/scripts/create-database';
import { freePort } from '@/scripts/free-port';
import { pythonEnvironment } from '@/scripts/python-environment';
import { EmbeddedPostgres } from '@/server/platform/db/embedded';
import { inDuckDb } from './warehouse';

async function startDuckDb(folder) {
  const path = join(folder, 'clinic.duckdb');
  await inDuckDb(path, 'CREATE SCHEMA ward');
  return {
    address: `duckdb:${path}`,
    schema: ['clinic', 'ward'],
    types: { looseText: 'VARCHAR COLLATE NOCASE.NOACCENT' },
    isReadOnly: true,
    run: (sql) => inDuckDb(path, sql),
    stop() {},
  };
}

/** The server in TEST_DATABASE_URL, or else PGlite behind its socket. */
async function startPostgres(folder) {
  const database = await createDatabase();
  const embedded = database.url ? null : await EmbeddedPostgres.start(folder);
  const { host, user, database: name } = embedded?.poolConfig ?? {};
  const address = database.url ?? `postgres://${user}@localhost/${name}?host=${encodeURIComponent(host)}`;
  async function run(text) {
    const client = new pg.Client(address);
    await client.connect();
    return (await client.query({ text, rowMode: 'array' }).finally(() => client.end())).rows;
  }
  await run('CREATE SCHEMA ward');
  const engine = { address, schema: [new URL(address).pathname.slice(1), 'ward'], isReadOnly: true, run };
  if (embedded) return { ...engine, slowView: null, stop: () => embedded.stop() };

  await run("CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
  const numberIn = async (sql) => Number((await run(sql))[0][0]);
  const others = 'FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()';
  async function scans() {
    // A session reports its scans as it ends.
    const sessions = () => numberIn(`SELECT COUNT(*) ${others}`);
    await vi.waitFor(async () => expect(await sessions()).toBe(0), { timeout: 30_000 });
    return numberIn("SELECT seq_scan FROM pg_stat_user_tables WHERE relname = 'people'");
  }
  return {
    ...engine,
    refusedAddress: Object.assign(new URL(address), { username: 'nobody_at_all' }).href,
    types: { looseText: 'VARCHAR COLLATE loose' },
    running: () => numberIn(`SELECT COUNT(*) ${others} AND state = 'active' AND query LIKE '%"slow"%'`),
    async scansOf(task) {
      const before = await scans();
      await task();
      return (await scans()) - before;
    },
    stop: () => database.drop(),
  };
}

/** No Snowflake can run here. fakesnow speaks its protocol to the official SDK, and runs the SQL on DuckDB. */
async function startFakesnow(folder) {
  const programs = await pythonEnvironment(
    'fakesnow',
    join(import.meta.dirname, 'fakesnow', 'requirements.txt'),
  );
  const port = await freePort();
  const accessUrl = `http://127.0.0.1:${port}`;
  const server = spawn(
    join(programs, 'python'),
    [join(import.meta.dirname, 'fakesnow', 'serve.py'), String(port)],
    {
      cwd: folder,
      stdio: 'ignore',
    },
  );
  await vi.waitFor(() => fetch(accessUrl), { timeout: 90_000, interval: 250 });
  Object.assign(process.env, {
    SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
    SNOWFLAKE_DISABLE_MINICORE: 'true',
  });
  const sdk = createRequire(import.meta.url)('snowflake-sdk');
  sdk.configure({ logLevel: 'OFF', logFilePath: 'STDOUT' });
  const login = { account: 'fakesnow', username: 'fake', password: 'snow' };
  const connection = sdk.createConnection({ ...login, accessUrl, database: 'clinic', schema: 'ward' });
  await promisify(connection.connect).call(connection);
  const run = (sqlText) =>
    new Promise((resolve, reject) => {
      const complete = (error, _statement, rows) => (error ? reject(error) : resolve(rows));
      connection.execute({ sqlText, rowMode: 'array', complete });
    });
  return {
    address: `snowflake://fake:snow@fakesnow?accessUrl=${accessUrl}`,
    schema: ['clinic', 'ward'],
    run,
    // The SDK never finishes reading fakesnow's answer to an INSERT.
    load(table, columns, values) {
      const casts = columns.map(({ name, type }, at) => `CAST(c${at} AS ${type}) AS ${name}`);
      return run(
        `CREATE TABLE ${table} AS SELECT ${casts} FROM (VALUES ${values}) AS given (${columns.map((_, at) => `c${at}`)})`,
      );
    },
    async stop() {
      server.kill('SIGKILL');
      await once(server, 'exit');
    },
  };
}

export const ENGINES = { duckdb: startDuckDb, postgres: startPostgres, snowflake: startFakesnow };
