import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Pool } from 'pg';
import { LineamentError } from '@/engine/errors';
import { PACKAGE_ROOT } from '@/server/package-root';

const MIGRATIONS = join(PACKAGE_ROOT, 'prisma', 'migrations');

// Prisma's own lock and table, so that its tools agree on what has been applied.
const PRISMA_LOCK = 72707369;
const HISTORY_TABLE = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, migration_name varchar(255) NOT NULL,
  started_at timestamptz NOT NULL DEFAULT now(), finished_at timestamptz, rolled_back_at timestamptz,
  applied_steps_count integer NOT NULL DEFAULT 0, logs text)`;

/** Applies the missing migrations in one transaction. `prisma migrate` would need a downloaded engine. */
export async function migrate(pool: Pool): Promise<{ wasEmpty: boolean }> {
  const entries = await readdir(MIGRATIONS, { withFileTypes: true });
  const known = entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort();
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    await client.query('SELECT pg_advisory_xact_lock($1)', [PRISMA_LOCK]);
    await client.query(HISTORY_TABLE);
    const history = await client.query<{ name: string }>(
      'SELECT migration_name AS name FROM _prisma_migrations',
    );
    const applied = history.rows.map(({ name }) => name);
    if (applied.some((name) => !known.includes(name))) {
      throw new LineamentError(
        'conflict',
        'This database was written by a newer Lineament, or by another program. Upgrade Lineament to open it.',
      );
    }
    for (const name of known.filter((candidate) => !applied.includes(candidate))) {
      const sql = await readFile(join(MIGRATIONS, name, 'migration.sql'), 'utf8');
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), createHash('sha256').update(sql).digest('hex'), name],
      );
    }
    await client.query('COMMIT');
    return { wasEmpty: applied.length === 0 };
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  } finally {
    client.release();
  }
}
