import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as Sdk from '@databricks/sql';
import { LineamentError } from '@/engine/base/errors';
import { DATABRICKS } from '@/engine/sql/dialects/databricks';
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
import { CA_FILE, type FormValues, writeUrl } from './form';
import { loadDriver } from './load-driver';

/** By the class that opens a message: https://docs.databricks.com/aws/en/error-messages/error-classes */
const CAUSES: [RegExp, Cause][] = [
  [/^(NO_SUCH_CATALOG_EXCEPTION|CATALOG_NOT_FOUND|REQUIRES_SINGLE_PART_NAMESPACE)$/, 'database'],
  [/^(TABLE_OR_VIEW|SCHEMA)_NOT_FOUND$/, 'table'],
  [/^(UNRESOLVED_COLUMN|DATATYPE_MISMATCH)$/, 'column'],
  [/^INSUFFICIENT_PERMISSIONS$/, 'privilege'],
];
/** A warehouse that is starting answers with these, and the client does not ask for a session again. */
const STARTING = [429, 503];
const STARTING_DELAY_MS = 1_000;
const REQUEST_MS = 60_000;

export const databricks: Adapter = {
  dialect: DATABRICKS,
  example: 'databricks://host/sql/1.0/warehouses/ID?token=TOKEN',
  form: {
    note: 'Databricks has no read-only session. Grant only USE CATALOG, USE SCHEMA and SELECT.',
    fields: [
      { name: 'host', label: 'Server hostname', placeholder: 'name.cloud.databricks.com' },
      {
        name: 'path',
        label: 'HTTP path',
        placeholder: '/sql/1.0/warehouses/a1b2c3d4e5f6a7b8',
        hint: "Both are under the SQL warehouse's Connection details.",
      },
      { ...CA_FILE, hint: 'On the machine that runs this console, if your network inspects TLS.' },
    ],
    signIns: [
      {
        name: 'oauth',
        label: 'Service principal (OAuth)',
        fields: [
          { name: 'clientId', label: 'Client ID' },
          { name: 'clientSecret', label: 'Client secret', isSecret: true },
        ],
      },
      { name: 'token', label: 'Access token', fields: [{ name: 'token', label: 'Token', isSecret: true }] },
    ],
  },
  addressOf: (values) => writeUrl('databricks', values),
  parse(address) {
    const url = parseUrl(address, 'databricks:');
    if (!url?.hostname) return null;
    const settings = settingsOf(url, 'Databricks', ['token', 'clientId', 'clientSecret', 'caFile']);
    const path = decoded(url.pathname).replace(/^\/*/, '/');
    if (path === '/')
      throw new LineamentError('bad-input', "A Databricks address needs the warehouse's HTTP path.");
    // Without a secret, the client would open a browser for somebody to sign in.
    if (!settings.token && !(settings.clientId && settings.clientSecret))
      throw new LineamentError(
        'bad-input',
        'A Databricks address needs a token, or a clientId and a clientSecret.',
      );
    return {
      label: `Databricks at ${url.host}${path}`,
      connect: ({ timeoutMs }) => open(url, path, settings, timeoutMs),
    };
  },
};

interface Fault {
  name?: string;
  message?: string;
  code?: unknown;
  statusCode?: number;
  /** From the operation, or from the server that issues tokens. */
  response?: { errorMessage?: string; sqlState?: string; statusCode?: number };
}

function explain(error: unknown): LineamentError {
  const { name, message, code, response, statusCode = response?.statusCode } = error as Fault;
  const isTokenRefused = name === 'OPError' && statusCode === 400;
  if (statusCode === 401 || statusCode === 403 || isTokenRefused)
    return failure('login', `HTTP ${statusCode}`);
  if (statusCode) return failure('unreachable', `HTTP ${statusCode}`);
  if (typeof code === 'string') return networkFailure(code);
  if (message?.startsWith('OAuth is not supported')) return failure('login', 'no OAuth for that host');
  const errorClass = /\[([A-Z_]+)[\].]/.exec(`${message} ${response?.errorMessage}`)?.[1] ?? '';
  return failure(CAUSES.find(([pattern]) => pattern.test(errorClass))?.[1] ?? 'other', response?.sqlState);
}

async function open(url: URL, path: string, settings: FormValues, loginMs: number): Promise<Connection> {
  const { token, clientId, clientSecret, caFile } = settings;
  const sdk = loadDriver<typeof Sdk>('@databricks/sql', 'Databricks');
  const customCaCert = caFile
    ? await readFile(caFile).catch((error) => explainFileError(caFile, error))
    : undefined;
  // Its log would go to standard output, and may hold cell values from error messages.
  const client = new sdk.DBSQLClient({ logger: { log() {} } });
  const deadline = Date.now() + loginMs;
  const openSession = (): ReturnType<typeof client.openSession> =>
    client.openSession().catch(async (error: Fault) => {
      if (!STARTING.includes(error.statusCode ?? 0)) throw error;
      if (Date.now() + STARTING_DELAY_MS >= deadline)
        throw new LineamentError(
          'unreachable',
          'The warehouse is starting or busy. Try again in a few minutes.',
        );
      await sleep(STARTING_DELAY_MS);
      return openSession();
    });

  const session = await client
    .connect({
      host: url.hostname,
      port: Number(url.port) || undefined,
      path,
      customCaCert,
      userAgentEntry: 'Lineament',
      telemetryEnabled: false,
      socketTimeout: REQUEST_MS,
      // It sends again only what is harmless to repeat, and never a statement.
      retryMaxAttempts: 3,
      ...(token
        ? { token: token.trim() }
        : {
            authType: 'databricks-oauth',
            oauthClientId: clientId,
            oauthClientSecret: clientSecret,
            // The secret is Databricks's own, and not Microsoft Entra's.
            useDatabricksOAuthInAzure: true,
          }),
    })
    .then(openSession)
    .catch((error) => Promise.reject(error instanceof LineamentError ? error : explain(error)));

  const execute = async (sql: string, signal: AbortSignal, queryTimeout: number): Promise<unknown[][]> => {
    signal.throwIfAborted();
    const operation = await session.executeStatement(sql, {
      queryTimeout,
      // Otherwise the server keeps back the handle, which cancelling needs, while it waits for the first rows.
      maxRows: null,
      // The rows then come from the warehouse, and not from the cloud's storage.
      useCloudFetch: false,
    });
    const result = operation.finished().then(() => operation.fetchAll());
    const rows = await resultOrCancel(result, signal, () => operation.cancel());
    await operation.close().catch(() => {});
    return rows.map((row) => Object.values(row));
  };

  return {
    async run(sql, { signal, timeoutMs }) {
      const seconds = Math.ceil(timeoutMs / 1000);
      try {
        // Only a cluster heeds a statement's own time-out, and only a SQL warehouse has this setting.
        if (/\/(warehouses|endpoints)\//.test(path))
          await execute(`SET STATEMENT_TIMEOUT = ${seconds}`, signal, seconds);
        return await execute(sql, signal, seconds);
      } catch (error) {
        throw explain(error);
      }
    },
    close: () => client.close().catch(() => {}),
  };
}
