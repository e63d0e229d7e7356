import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as Sdk from 'trino-client';
import { LineamentError } from '@/engine/base/errors';
import { TRINO } from '@/engine/sql/dialects/trino';
import { explainFileError } from '@/server/platform/file-errors';
import {
  type Adapter,
  type Cause,
  type Connection,
  decoded,
  failure,
  networkFailure,
  parseUrl,
  settingsOf,
} from './adapter';
import { resultOrCancel } from './cancel';
import { CA_FILE, type FormValues, USER_AND_PASSWORD, writeUrl } from './form';
import { loadDriver } from './load-driver';

/** By the names in Trino's StandardErrorCode. */
const CAUSES: [RegExp, Cause][] = [
  [/^(CATALOG_NOT_FOUND|MISSING_CATALOG_NAME)$/, 'database'],
  [/^(SCHEMA|TABLE)_NOT_FOUND$/, 'table'],
  [/^(COLUMN_NOT_FOUND|FUNCTION_NOT_FOUND|TYPE_MISMATCH)$/, 'column'],
  [/^PERMISSION_DENIED$/, 'privilege'],
];
/** A request is to be sent again after these: https://trino.io/docs/current/develop/client-protocol.html */
const BUSY = [429, 502, 503, 504];
const RETRY_DELAYS_MS = [100, 500, 2_000];
/** The server answers each request within a second or so, however long the query takes. */
const REQUEST_MS = 30_000;

export const trino: Adapter = {
  dialect: TRINO,
  example: 'trino://user:password@host:port',
  form: {
    note: 'Queries run in a read-only transaction. Starburst connects the same way.',
    fields: [
      { name: 'host', label: 'Host', placeholder: 'trino.example.com' },
      { name: 'port', label: 'Port', placeholder: '443', isOptional: true },
      { name: 'path', label: 'Catalog', hint: 'For tables whose names have none.', isOptional: true },
      {
        name: 'tls',
        label: 'TLS',
        choices: [
          { value: 'verify', label: 'On, and verify the certificate' },
          { value: 'off', label: 'Off' },
        ],
      },
      CA_FILE,
    ],
    signIns: [
      USER_AND_PASSWORD,
      { name: 'jwt', label: 'JWT', fields: [{ name: 'token', label: 'Token', isSecret: true }] },
    ],
  },
  addressOf: (values) => writeUrl('trino', values),
  parse(address) {
    const url = parseUrl(address, 'trino:');
    if (!url?.hostname) return null;
    const settings = settingsOf(url, 'Trino', ['tls', 'caFile', 'token']);
    if (!/^(verify|off)$/.test(settings.tls ?? 'verify'))
      throw new LineamentError('bad-input', 'In a Trino address, tls is verify or off.');
    if (settings.tls === 'off' && (url.password || settings.token))
      throw new LineamentError('bad-input', 'Trino takes a password or a token only over TLS.');
    if (!url.username && !settings.token)
      throw new LineamentError('bad-input', 'A Trino address needs a user or a token.');
    return {
      label: `Trino at ${url.host}${url.pathname}`,
      connect: ({ timeoutMs }) => open(url, settings, timeoutMs),
    };
  },
};

interface Request {
  method: 'GET' | 'POST' | 'DELETE';
  url: string;
  data?: string;
}

type Send = (request: Request) => Promise<string>;

/** The part of the client's `request` that is used here. It takes the options of axios. */
interface Transport {
  request(
    options: Request & {
      headers: Record<string, string>;
      timeout: number;
      maxRedirects: number;
      transformResponse(body: string, headers: Record<string, string | undefined>): unknown;
    },
  ): Promise<string>;
}

/**
 * The client's own iterator cannot serve: it hides a query's id until rows arrive, so nothing could cancel the query,
 * and it keeps no transaction. So the pages are followed here, through the transport beneath it.
 */
async function transportFor(url: URL, { tls, caFile, token }: FormValues): Promise<Transport> {
  const sdk = loadDriver<typeof Sdk>('trino-client', 'Trino');
  const user = decoded(url.username);
  const ca = caFile && (await readFile(caFile).catch((error) => explainFileError(caFile, error)));
  // Trino reads a password as Latin-1, and the client's own sign-in sends UTF-8.
  const basic =
    url.password && `Basic ${Buffer.from(`${user}:${decoded(url.password)}`, 'latin1').toString('base64')}`;
  const client = sdk.Trino.create({
    server: `${tls === 'off' ? 'http' : 'https'}://${url.host}`,
    source: 'lineament',
    catalog: decoded(url.pathname.slice(1)),
    ssl: ca ? { ca } : {},
    // Left alone, the client names this machine's user, whom the token's holder would have to impersonate.
    extraHeaders: { 'X-Trino-User': user, Authorization: token ? `Bearer ${token.trim()}` : basic },
  });
  return (client as unknown as { client: Transport }).client;
}

async function open(url: URL, settings: FormValues, loginMs: number): Promise<Connection> {
  const transport = await transportFor(url, settings);
  let transaction: string | null = null;

  // Trino starts a query only when its first page is asked for, so no request that is sent again runs one twice.
  const send = async (request: Request, attempt = 0): Promise<string> => {
    // The server names each next page, and the login goes wherever that is.
    if (settings.tls !== 'off' && /^http:/i.test(request.url)) throw failure('unencrypted');
    try {
      return await transport.request({
        ...request,
        headers: { 'X-Trino-Transaction-Id': transaction ?? 'NONE', 'Content-Type': 'text/plain' },
        timeout: REQUEST_MS,
        maxRedirects: 0,
        transformResponse(body, headers) {
          transaction = headers['x-trino-started-transaction-id'] ?? transaction;
          return body;
        },
      });
    } catch (error) {
      const { status, code } = error as { status?: number; code?: string };
      if (status === 401 || status === 403) throw failure('login', `HTTP ${status}`);
      if (code === 'EPROTO') throw failure('unencrypted');
      const delay = BUSY.includes(status ?? 0) ? RETRY_DELAYS_MS[attempt] : undefined;
      if (delay === undefined) throw networkFailure(status ? `HTTP ${status}` : code);
      await sleep(delay);
      return send(request, attempt + 1);
    }
  };
  const begin = async (signal: AbortSignal): Promise<void> => {
    await execute(send, 'START TRANSACTION READ ONLY', signal);
    if (transaction === null) throw failure('other', 'no transaction');
  };
  const end = async (): Promise<void> => {
    if (transaction !== null)
      await execute(send, 'ROLLBACK', AbortSignal.timeout(REQUEST_MS)).catch(() => {});
    transaction = null;
  };

  const late = AbortSignal.timeout(Math.ceil(loginMs));
  await begin(late).catch((error) => Promise.reject(late.aborted ? failure('unreachable') : error));
  return {
    async run(sql, { signal }) {
      try {
        if (transaction === null) await begin(signal);
        return await execute(send, sql, signal);
      } catch (error) {
        // A query that fails spoils its transaction.
        await end();
        throw error;
      }
    },
    close: end,
  };
}

/** Anything else, such as a proxy's empty answer, would pass for the last page and cut the counts short. */
function readPage(body: string): Sdk.QueryResult {
  try {
    const page: Sdk.QueryResult = JSON.parse(body);
    if (page.id) return page;
  } catch {}
  throw failure('unreachable', 'not Trino');
}

/** Trino itself gives up a query whose pages nobody asks for, so one cannot outlive this process for long. */
async function execute(send: Send, sql: string, signal: AbortSignal): Promise<unknown[][]> {
  let page = readPage(await send({ method: 'POST', url: '/v1/statement', data: sql }));
  const readRows = async (): Promise<unknown[][]> => {
    const pages = [page.data ?? []];
    while (page.nextUri) {
      signal.throwIfAborted();
      page = readPage(await send({ method: 'GET', url: page.nextUri }));
      pages.push(page.data ?? []);
    }
    if (!page.error) return pages.flat();
    const { errorName } = page.error;
    throw failure(CAUSES.find(([pattern]) => pattern.test(errorName))?.[1] ?? 'other', errorName);
  };
  const cancel = async (): Promise<unknown> => page.nextUri && send({ method: 'DELETE', url: page.nextUri });
  return resultOrCancel(readRows(), signal, cancel);
}
