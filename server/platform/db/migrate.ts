import { createHash, randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Pool, PoolClient } from 'pg';
import { version } from '@/package.json';
import { MIGRATIONS, type Release, refuseIfNewer, thisRelease } from './release';

// Prisma's own lock and table, so that its tools agree on what has been applied.
const PRISMA_LOCK = 72707369;
const HISTORY_TABLE = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, migration_name varchar(255) NOT NULL,
  started_at timestamptz NOT NULL DEFAULT now(), finished_at timestamptz, rolled_back_at timestamptz,
  applied_steps_count integer NOT NULL DEFAULT 0, logs text)`;

export async function inTransaction<Result>(
  pool: Pool,
  task: (client: PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    const result = await task(client);
    await client.query('COMMIT');
    return result;
  } catch (error) {
    await client.query('ROLLBACK').catch(() => {});
    throw error;
  } finally {
    client.release();
  }
}

/** Applies the missing migrations in one transaction. `prisma migrate` would need a downloaded engine. */
export function migrate(pool: Pool): Promise<void> {
  return inTransaction(pool, async (client) => {
    await lockSchema(client);
    const stored = await releaseIn(client);
    if (stored) refuseIfNewer('This database', stored);
    await applyMigrations(
      client,
      thisRelease().migrations.filter((name) => !stored?.migrations.includes(name)),
    );
    await client.query(
      `INSERT INTO "Setting" (key, value) VALUES ('release', $1) ON CONFLICT (key) DO UPDATE SET value = $1`,
      [version],
    );
  });
}

/** Processes that start together take turns, until the transaction ends. */
export async function lockSchema(client: PoolClient): Promise<void> {
  await client.query('SELECT pg_advisory_xact_lock($1)', [PRISMA_LOCK]);
}

/** Null for a database that Lineament has never used. */
export async function releaseIn(client: PoolClient): Promise<Release | null> {
  const has = async (table: string): Promise<boolean> =>
    (await client.query('SELECT 1 WHERE to_regclass($1) IS NOT NULL', [table])).rowCount === 1;
  if (!(await has('_prisma_migrations'))) return null;
  const history = await client.query('SELECT migration_name FROM _prisma_migrations ORDER BY 1');
  const stamp = (await has('"Setting"'))
    ? await client.query(`SELECT value FROM "Setting" WHERE key = 'release'`)
    : null;
  return {
    release: stamp?.rows[0]?.value ?? version,
    migrations: history.rows.map((row) => row.migration_name),
  };
}

export async function applyMigrations(client: PoolClient, names: readonly string[]): Promise<void> {
  await client.query(HISTORY_TABLE);
  for (const name of names) {
    const sql = await readFile(join(MIGRATIONS, name, 'migration.sql'), 'utf8');
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), createHash('sha256').update(sql).digest('hex'), name],
    );
  }
}
