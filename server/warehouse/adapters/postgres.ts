import { POSTGRES } from '@/engine/sql/dialects/postgres';
import { type Adapter, type Cause, type Connection, failure, parseUrl } from './adapter';

/** By SQLSTATE, or by its class. */
const CAUSES: [RegExp, Cause][] = [
  [/^28/, 'login'],
  [/^(3D000|0A000)$/, 'database'],
  [/^(42P01|3F000)$/, 'table'],
  [/^(42703|42883)$/, 'column'],
  [/^42501$/, 'privilege'],
];

export const postgres: Adapter = {
  dialect: POSTGRES,
  example: 'postgres://user:password@host/database',
  field: {
    hint: 'postgres://user:password@host/database. Queries run in a read-only transaction.',
    isSecret: true,
  },
  parse(address) {
    const url = parseUrl(address, 'postgres:', 'postgresql:');
    if (!url) return null;
    return {
      label: `Postgres at ${url.host}${url.pathname}`,
      connect: ({ timeoutMs }) => open(url, timeoutMs),
    };
  },
};

async function open({ href: connectionString }: URL, timeoutMs: number): Promise<Connection> {
  const { default: pg } = await import('pg');
  const explain = (error: unknown): Error => {
    const { code = '' } = error as { code?: string };
    if (!(error instanceof pg.DatabaseError)) return failure('unreachable', code);
    return failure(CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? 'other', code);
  };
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
