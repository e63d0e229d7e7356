import type { Client } from 'pg';
import { messageOf } from '@/engine/base/errors';
import { POSTGRES } from '@/engine/sql/dialects/postgres';
import { explainFileError } from '@/server/platform/file-errors';
import { type Adapter, type Cause, type Connection, failure, networkFailure, parseUrl } from './adapter';
import { CA_FILE, USER_AND_PASSWORD, writeUrl } from './form';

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
  form: {
    note: 'Queries run in a read-only transaction.',
    fields: [
      { name: 'host', label: 'Host', placeholder: 'db.example.com' },
      { name: 'port', label: 'Port', placeholder: '5432', isOptional: true },
      { name: 'path', label: 'Database' },
      {
        name: 'sslmode',
        label: 'TLS',
        choices: [
          { value: 'verify-full', label: 'On, and verify the certificate' },
          { value: 'no-verify', label: 'On, and accept any certificate' },
          { value: 'disable', label: 'Off' },
        ],
      },
      { ...CA_FILE, name: 'sslrootcert' },
    ],
    signIns: [USER_AND_PASSWORD],
  },
  addressOf: (values) => writeUrl('postgres', values),
  parse(address) {
    const url = parseUrl(address, 'postgres:', 'postgresql:');
    if (!url) return null;
    return {
      label: `Postgres at ${url.host}${url.pathname}`,
      connect: ({ timeoutMs }) => open(url, timeoutMs),
    };
  },
};

async function open({ href: connectionString }: URL, loginMs: number): Promise<Connection> {
  const { default: pg } = await import('pg');
  const explain = (error: unknown): Error => {
    const { code = '', syscall, path = '' } = error as NodeJS.ErrnoException;
    // The driver reads the certificates that the address names.
    if (syscall === 'open') explainFileError(path, error);
    if (messageOf(error).includes('does not support SSL')) return failure('unencrypted');
    // The server wants a password, and the address has none.
    if (messageOf(error).startsWith('SASL:')) return failure('login');
    if (!(error instanceof pg.DatabaseError)) return networkFailure(code);
    return failure(CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? 'other', code);
  };
  const connect = async (): Promise<Client> => {
    const client = new pg.Client({
      connectionString,
      connectionTimeoutMillis: loginMs,
      application_name: 'lineament',
    });
    // A connection that breaks also fails its query, which reports it.
    client.on('error', () => {});
    await client.connect();
    return client;
  };
  /** Postgres goes on with a query whose client has left, so another connection has to stop it. */
  const cancel = async (backend: unknown): Promise<void> => {
    const other = await connect();
    await other.query('SELECT pg_cancel_backend($1)', [backend]).finally(() => other.end());
  };

  const client = await connect().catch((error) => Promise.reject(explain(error)));
  return {
    async run(sql, { signal, timeoutMs }) {
      let backend: unknown;
      // A server that is stuck in one function would never answer, so it is not waited for.
      const stop = (): void =>
        void cancel(backend)
          .catch(() => {})
          .finally(() => client.end());
      try {
        // In the transaction, since a pooler may refuse or share the settings of a session.
        await client.query(`BEGIN READ ONLY; SET LOCAL statement_timeout = ${Math.ceil(timeoutMs) + 500}`);
        backend = (await client.query('SELECT pg_backend_pid() AS pid')).rows[0].pid;
        signal.throwIfAborted();
        signal.addEventListener('abort', stop);
        return (await client.query({ text: sql, rowMode: 'array' })).rows;
      } catch (error) {
        throw explain(error);
      } finally {
        signal.removeEventListener('abort', stop);
        await client.query('ROLLBACK').catch(() => {});
      }
    },
    close: () => client.end().catch(() => {}),
  };
}
