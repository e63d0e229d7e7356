import type { Pool } from 'pg';
import { giveWay } from './give-way';

/** A smaller table costs nothing as it is. */
const MIN_BYTES = 2 ** 20;

/**
 * PGlite has no autovacuum, and each scan leaves dead rows of findings and of its snapshot.
 * A statement for each table, so that requests get in between.
 */
export async function vacuum(pool: Pool): Promise<void> {
  // Sorting whole JSON documents is most of analyzing a table, and no query compares them.
  const { rows } = await pool.query(
    `SELECT format('VACUUM (ANALYZE) %s (%s)', c.oid::regclass, string_agg(quote_ident(attname), ', ')) AS statement
     FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
     WHERE relkind = 'r' AND relnamespace::regnamespace::text IN ('public', 'pgboss')
       AND attnum > 0 AND NOT attisdropped AND atttypid <> 'jsonb'::regtype
     GROUP BY c.oid HAVING pg_total_relation_size(c.oid) > $1`,
    [MIN_BYTES],
  );
  for (const { statement } of rows) {
    await pool.query(statement);
    await giveWay(pool);
  }
  // Nor has it a checkpointer, so this is what lets the write-ahead log be reused.
  if (rows.length > 0) await pool.query('CHECKPOINT');
}
