import pg, { type PoolClient } from 'pg';
import type { Entry } from './backup-file';

const ROWS_PER_BATCH = 500;
/** A row of bytes is a few megabytes, and one of JSON may be. */
const BATCH_OF = { bytea: 2, jsonb: 50 };

const quoted = pg.escapeIdentifier;

/** Every table that a migration made, so a new one is backed up without a word here. */
export async function tablesIn(client: PoolClient): Promise<{ name: string; types: string[] }[]> {
  const { rows } = await client.query(`
    SELECT c.relname AS name, array_agg(a.atttypid::regtype::text) AS types
    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
    WHERE c.relnamespace = to_regnamespace(quote_ident(current_schema())) AND c.relkind = 'r'
      AND c.relname <> '_prisma_migrations'
    GROUP BY 1 ORDER BY 1`);
  return rows;
}

/** Counts each table's rows into `counts`. */
export async function* dumpTables(client: PoolClient, counts: Record<string, number>): AsyncIterable<Entry> {
  await client.query("SET LOCAL DateStyle = 'ISO'; SET LOCAL extra_float_digits = 3");
  for (const { name, types } of await tablesIn(client)) {
    const size = types.includes('bytea')
      ? BATCH_OF.bytea
      : types.includes('jsonb')
        ? BATCH_OF.jsonb
        : ROWS_PER_BATCH;
    counts[name] = 0;
    await client.query(`DECLARE dump NO SCROLL CURSOR FOR SELECT (t.*)::text AS row FROM ${quoted(name)} t`);
    while (true) {
      const { rows } = await client.query(`FETCH ${size} FROM dump`);
      if (rows.length === 0) break;
      counts[name] += rows.length;
      yield { table: name, rows: rows.map(({ row }) => row) };
    }
    await client.query('CLOSE dump');
  }
  const sequences = await client.query(`
    SELECT sequencename AS sequence, last_value::text AS value FROM pg_sequences
    WHERE schemaname = current_schema() AND last_value IS NOT NULL`);
  yield* sequences.rows;
  yield { end: counts };
}

/** Fills the tables that the backup's migrations made. Returns the count of each, or null if any falls short. */
export async function loadTables(
  client: PoolClient,
  entries: AsyncIterable<Entry>,
): Promise<Record<string, number> | null> {
  const counts = new Map((await tablesIn(client)).map(({ name }) => [name, 0]));
  // What a trigger keeps up to date is in the backup too.
  const switchTriggers = async (verb: 'DISABLE' | 'ENABLE'): Promise<void> => {
    for (const name of counts.keys()) await client.query(`ALTER TABLE ${quoted(name)} ${verb} TRIGGER USER`);
  };
  await switchTriggers('DISABLE');
  // A migration may have added rows of its own, which the backup holds as they have since become.
  await client.query(`TRUNCATE ${[...counts.keys()].map(quoted).join(', ')}`);
  // As pg_restore does, so that rows can come in any order and are all checked at the end.
  const { rows: keys } = await client.query(`
    SELECT conrelid::regclass::text AS owner, conname AS name, pg_get_constraintdef(oid) AS definition
    FROM pg_constraint WHERE contype = 'f' AND connamespace = to_regnamespace(quote_ident(current_schema()))`);
  for (const { owner, name } of keys)
    await client.query(`ALTER TABLE ${owner} DROP CONSTRAINT ${quoted(name)}`);

  let expected: Record<string, number> | null = null;
  for await (const entry of entries) {
    if (expected) return null;
    if ('end' in entry) expected = entry.end;
    else if ('sequence' in entry)
      await client.query('SELECT setval($1, $2)', [quoted(entry.sequence), entry.value]);
    else {
      const before = counts.get(entry.table);
      if (before === undefined) return null;
      const table = quoted(entry.table);
      await client.query(`INSERT INTO ${table} SELECT * FROM unnest($1::text[]::${table}[])`, [entry.rows]);
      counts.set(entry.table, before + entry.rows.length);
    }
  }
  if ([...counts].some(([name, count]) => expected?.[name] !== count)) return null;

  for (const { owner, name, definition } of keys)
    await client.query(`ALTER TABLE ${owner} ADD CONSTRAINT ${quoted(name)} ${definition}`);
  await switchTriggers('ENABLE');
  return expected;
}
