// Real engines to count in. Each gives its address, a way to run statements, and a way to stop it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { join } from 'node:path';
import pg from 'pg';
import { vi } from 'vitest';
import { createDatabase } from '@/scripts/create-database';
import { pythonEnvironment } from '@/scripts/python-environment';
import { EmbeddedPostgres } from '@/server/platform/db/embedded';
import { inDuckDb } from './warehouse';

/** A port that was ours a moment ago, so that nothing answers there. */
export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function startDuckDb(folder) {
  const path = join(folder, 'clinic.duckdb');
  return {
    address: `duckdb:${path}`,
    database: 'clinic',
    run: (statements) => inDuckDb(path, statements.join(';')),
    stop() {},
  };
}

/** The server in TEST_DATABASE_URL, or else PGlite behind its socket. */
async function startPostgres(folder) {
  const database = await createDatabase();
  const embedded = database.url ? null : await EmbeddedPostgres.start(folder);
  const { host, user, database: name } = embedded?.poolConfig ?? {};
  const address = database.url ?? `postgres://${user}@localhost/${name}?host=${encodeURIComponent(host)}`;
  return {
    address,
    database: new URL(address).pathname.slice(1),
    isEmbedded: embedded !== null,
    async run(statements) {
      const client = new pg.Client(address);
      await client.connect();
      await client.query(statements.join(';'));
      await client.end();
    },
    stop: () => (embedded ? embedded.stop() : database.drop()),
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
  return {
    address: `snowflake://fake:snow@fakesnow?accessUrl=${accessUrl}`,
    database: 'clinic',
    async run(statements) {
      Object.assign(process.env, {
        SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
        SNOWFLAKE_DISABLE_MINICORE: 'true',
      });
      const sdk = createRequire(import.meta.url)('snowflake-sdk');
      sdk.configure({ logLevel: 'OFF', logFilePath: 'STDOUT' });
      const connection = sdk.createConnection({
        account: 'fakesnow',
        username: 'fake',
        password: 'snow',
        accessUrl,
        database: 'clinic',
        schema: 'public',
      });
      const done = (resolve, reject) => (error) => (error ? reject(error) : resolve());
      await new Promise((...ends) => connection.connect(done(...ends)));
      for (const sqlText of statements)
        await new Promise((...ends) => connection.execute({ sqlText, complete: done(...ends) }));
      await new Promise((resolve) => connection.destroy(resolve));
    },
    async stop() {
      server.kill('SIGKILL');
      await once(server, 'exit');
    },
  };
}

export const ENGINES = { duckdb: startDuckDb, postgres: startPostgres, snowflake: startFakesnow };
