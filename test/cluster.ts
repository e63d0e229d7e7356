import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createTRPCClient, httpLink } from '@trpc/client';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import { createDatabase } from '@/scripts/create-database';
import { createScratch } from './scratch';
import { V8_FLAGS } from './v8-flags';

export const SHARED_KEY = 'the key that every process shares';

/** A new database on the server in TEST_DATABASE_URL, which these tests cannot do without. */
export function requireDatabase() {
  if (process.env.TEST_DATABASE_URL) return createDatabase();
  throw new Error(
    'Tests of several processes need a Postgres server. Set TEST_DATABASE_URL, as .ci/run does.',
  );
}

/** Real consoles and workers on one database, each with a data folder of its own. */
export function useCluster() {
  const scratch = createScratch();
  const started = [];
  let database = null;
  let pool = null;

  /** Resolves when it is running, or has refused to. */
  async function start(args, env = {}) {
    const child = spawn(process.execPath, [...V8_FLAGS, 'dist/cli.js', ...args], {
      env: {
        PATH: process.env.PATH,
        DATABASE_URL: database.url,
        LINEAMENT_HOME: join(scratch.folder, String(started.length)),
        LINEAMENT_SECRET_KEY: SHARED_KEY,
        ...env,
      },
    });
    const exited = once(child, 'close').then(([code]) => code);
    const member = {
      stdout: '',
      stderr: '',
      exited,
      logs: () => member.stderr.split('\n').slice(0, -1).map(JSON.parse),
      signal: (name) => child.kill(name),
      stop(name = 'SIGTERM') {
        child.kill(name);
        return exited;
      },
    };
    started.push(member);
    for (const name of ['stdout', 'stderr']) {
      child[name].on('data', (chunk) => {
        member[name] += chunk;
      });
    }
    const running = new Promise((done) =>
      child.stdout.on('data', () => /is running.*\n/.test(member.stdout) && done()),
    );
    await Promise.race([exited, running]);
    return member;
  }

  beforeAll(async () => {
    database = await requireDatabase();
    pool = new pg.Pool({ connectionString: database.url, max: 2 });
    pool.on('error', () => {});
  });
  afterAll(async () => {
    await Promise.all(started.map((member) => member.stop('SIGKILL')));
    await pool?.end();
    await database?.drop();
    scratch.remove();
  });

  return {
    started,
    worker: (env, ...args) => start(['worker', ...args], env),
    async console(...args) {
      const member = await start(['serve', '--port', '0', ...args]);
      const url = /running at (\S+)/.exec(member.stdout)?.[1];
      if (!url) throw new Error(`The console did not start:\n${member.stderr}`);
      return Object.assign(member, { url, api: apiAt(url) });
    },
    rows: async (sql, ...values) => (await pool.query(sql, values)).rows,
    /** Takes a lock, and returns the function that lets it go. */
    async block(statement) {
      const client = new pg.Client(database.url);
      await client.connect();
      await client.query(`BEGIN; ${statement}`);
      return () => client.end();
    },
  };
}

export function apiAt(url, headers = {}) {
  return createTRPCClient({ links: [httpLink({ url: `${url}/api/trpc`, headers })] });
}
