import { readFile } from 'node:fs/promises';
import { connect as connectSocket, type Socket } from 'node:net';
import type * as Sdk from 'mysql2/promise';
import { LineamentError } from '@/engine/base/errors';
import { MYSQL } from '@/engine/sql/dialects/mysql';
import { explainFileError } from '@/server/platform/file-errors';
import { type Adapter, type Cause, type Connection, decoded, failure, parseUrl, settingsOf } from './adapter';
import { CA_FILE, type FormValues, USER_AND_PASSWORD, writeUrl } from './form';
import { loadDriver } from './load-driver';

/** By error number, which MySQL and MariaDB share: https://mariadb.com/kb/en/mariadb-error-code-reference/ */
const CAUSES: [number[], Cause][] = [
  [[1045, 1130, 1698, 1820, 1862, 3118, 3159, 4151], 'login'],
  // To a user who may not read it, a table that is missing is "denied" too.
  [[1044, 1049, 1142, 1146], 'table'],
  [[1054], 'column'],
  [[1143], 'privilege'],
];
const CLIENT_CAUSES = new Map<string, Cause>([
  ['HANDSHAKE_SSL_ERROR', 'certificate'],
  ['HANDSHAKE_NO_SSL_SUPPORT', 'unencrypted'],
]);
const TLS = [
  { value: 'verify', label: 'On, and verify the certificate' },
  { value: 'no-verify', label: 'On, and accept any certificate' },
  { value: 'off', label: 'Off' },
];

export const mysql: Adapter = {
  dialect: MYSQL,
  example: 'mysql://user:password@host',
  form: {
    note: 'Queries run in a read-only session.',
    fields: [
      { name: 'host', label: 'Host', placeholder: 'db.example.com' },
      { name: 'port', label: 'Port', placeholder: '3306', isOptional: true },
      { name: 'tls', label: 'TLS', choices: TLS },
      CA_FILE,
    ],
    signIns: [USER_AND_PASSWORD],
  },
  addressOf: (values) => writeUrl('mysql', values),
  parse(address) {
    const url = parseUrl(address, 'mysql:', 'mariadb:');
    if (!url?.hostname) return null;
    const settings = settingsOf(url, 'MySQL', ['tls', 'caFile']);
    if (settings.tls !== undefined && !TLS.some(({ value }) => value === settings.tls))
      throw new LineamentError('bad-input', 'In a MySQL address, tls is verify, no-verify or off.');
    return { label: `MySQL at ${url.host}`, connect: ({ timeoutMs }) => open(url, settings, timeoutMs) };
  },
};

function explain(error: unknown): LineamentError {
  const { errno = 0, code = '', sqlState } = error as { errno?: number; code?: string; sqlState?: string };
  // Only the server's errors have a state. The driver's names for them are MySQL's, so the number is given.
  if (sqlState === undefined) return failure(CLIENT_CAUSES.get(code) ?? 'unreachable', code);
  return failure(CAUSES.find(([numbers]) => numbers.includes(errno))?.[1] ?? 'other', errno);
}

async function tlsOf({ tls = 'verify', caFile }: FormValues): Promise<Sdk.SslOptions | undefined> {
  if (tls === 'off') return undefined;
  const ca = caFile && (await readFile(caFile).catch((error) => explainFileError(caFile, error)));
  // Without `verifyIdentity` the driver takes a certificate that was made out to anybody.
  return { ca, rejectUnauthorized: tls === 'verify', verifyIdentity: tls === 'verify' };
}

async function open(url: URL, settings: FormValues, loginMs: number): Promise<Connection> {
  const sdk = loadDriver<typeof Sdk>('mysql2/promise', 'MySQL');
  const [host, port] = [url.hostname.replace(/^\[|\]$/g, ''), Number(url.port || 3306)];
  const ssl = await tlsOf(settings);
  // For an IP address the driver gives TLS no name, and Node then checks the socket's, or else "localhost".
  const dial = (): Socket => Object.assign(connectSocket({ host, port, noDelay: true }), { _host: host });
  const connect = async (socket: Socket): Promise<Sdk.Connection> => {
    const client = await sdk.createConnection({
      ...{ host, port, ssl, user: decoded(url.username), password: decoded(url.password) },
      database: decoded(url.pathname.slice(1)) || undefined,
      stream: socket,
      connectTimeout: loginMs,
      rowsAsArray: true,
      flags: ['-LOCAL_FILES'],
    });
    // A connection that breaks also fails its query, which reports it.
    return client.on('error', () => {});
  };

  const socket = dial();
  const client = await connect(socket).catch((error) => Promise.reject(explain(error)));
  const rowsOf = async (sql: string): Promise<unknown[][]> =>
    (await client.query<Sdk.RowDataPacket[][]>(sql))[0];
  /** The server goes on with a query whose client has left, so another connection has to stop it. */
  const kill = async (): Promise<void> => {
    const other = await connect(dial());
    await other.query(`KILL QUERY ${client.threadId}`).finally(() => other.end());
  };

  return {
    async run(sql, { signal, timeoutMs }) {
      // A server that is stuck in one function would never answer, so it is not waited for.
      const stop = (): void =>
        void kill()
          .catch(() => {})
          .finally(() => socket.destroy());
      try {
        const isMariaDb = String(await rowsOf('SELECT VERSION()')).includes('MariaDB');
        const limit = Math.ceil(timeoutMs);
        await rowsOf(
          `SET SESSION ${isMariaDb ? `max_statement_time = ${limit / 1000}` : `max_execution_time = ${limit}`}`,
        );
        // The default mode turns each partial date, such as 1980-00-00, into 0000-00-00 as it groups them.
        await rowsOf("SET SESSION sql_mode = ''");
        // For the session, since a statement such as DROP ends a transaction and then runs outside it.
        await rowsOf('SET SESSION TRANSACTION READ ONLY');
        signal.throwIfAborted();
        signal.addEventListener('abort', stop);
        return await rowsOf(sql);
      } catch (error) {
        throw explain(error);
      } finally {
        signal.removeEventListener('abort', stop);
      }
    },
    close: () => client.end().catch(() => {}),
  };
}
