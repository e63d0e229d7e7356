import pg, { type Pool } from 'pg';
import { giveWay } from './give-way';

/** A smaller table costs nothing as it is. */
const MIN_BYTES = 2 ** 20;

/**
 * PGlite has no autovacuum, and each scan leaves dead rows of findings and of its snapshot.
 * A statement for each table, so that requests get in between.
 */
export async function vacuum(pool: Pool): Promise<void> {
  const { rows } = await pool.query(
    `SELECT schemaname, tablename FROM pg_tables
     WHERE schemaname IN ('public', 'pgboss') AND pg_total_relation_size(format('%I.%I', schemaname, tablename)) > $1`,
    [MIN_BYTES],
  );
  for (const { schemaname, tablename } of rows) {
    await pool.query(`VACUUM (ANALYZE) ${pg.escapeIdentifier(schemaname)}.${pg.escapeIdentifier(tablename)}`);
    await giveWay(pool);
  }
  // Nor has it a checkpointer, so this is what lets the write-ahead log be reused.
  if (rows.length > 0) await pool.query('CHECKPOINT');
}
