import pg from 'pg';
import type { LineamentError } from '@/engine/base/errors';
import { type Adapter, type Cause, failure } from './adapter';

/** By SQLSTATE, or by its class. */
const CAUSES: [RegExp, Cause][] = [
  [/^28/, 'login'],
  [/^(3D000|0A000)$/, 'database'],
  [/^(42P01|3F000)$/, 'table'],
  [/^(42703|42883)$/, 'column'],
  [/^42501$/, 'privilege'],
];

export async function openPostgres(connectionString: string, timeoutMs: number): Promise<Adapter> {
  const client = new pg.Client({
    connectionString,
    connectionTimeoutMillis: timeoutMs,
    application_name: 'lineament',
  });
  // A connection that breaks also fails its query, which reports it.
  client.on('error', () => {});
  await client.connect().catch((error) => Promise.reject(explain(error)));
  return {
    async run(sql, signal) {
      const cutOff = (): void => void client.end();
      signal.addEventListener('abort', cutOff);
      try {
        // In the transaction, since a pooler may refuse or share the settings of a session.
        await client.query(`BEGIN READ ONLY; SET LOCAL statement_timeout = ${Math.ceil(timeoutMs) + 500}`);
        const { rows } = await client.query({ text: sql, rowMode: 'array' });
        await client.query('ROLLBACK');
        return rows;
      } catch (error) {
        if (!signal.aborted) await client.query('ROLLBACK').catch(() => {});
        throw explain(error);
      } finally {
        signal.removeEventListener('abort', cutOff);
      }
    },
    close: () => client.end().catch(() => {}),
  };
}

function explain(error: unknown): LineamentError {
  const { code = '' } = error as { code?: string };
  if (!(error instanceof pg.DatabaseError)) return failure('unreachable', code);
  return failure(CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? 'other', code);
}
