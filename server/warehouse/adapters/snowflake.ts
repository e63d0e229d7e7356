import { createRequire } from 'node:module';
import type * as Sdk from 'snowflake-sdk';
import { LineamentError } from '@/engine/base/errors';
import { SNOWFLAKE } from '@/engine/sql/dialects/snowflake';
import { type Adapter, type Cause, type Connection, failure, parseUrl } from './adapter';

const SETTINGS = [
  'warehouse',
  'role',
  'database',
  'authenticator',
  'token',
  'privateKeyPath',
  'privateKeyPass',
  'accessUrl',
];
/** By Snowflake's error code. */
const CAUSES = new Map<string, Cause>([
  ['002003', 'table'],
  ['002043', 'table'],
  ['000904', 'column'],
  ['003001', 'privilege'],
  ['390100', 'login'],
  ['390144', 'login'],
]);

export const snowflake: Adapter = {
  dialect: SNOWFLAKE,
  example: 'snowflake://user:password@account?warehouse=NAME',
  field: {
    // Snowflake has no read-only session.
    hint: 'snowflake://user:password@account?warehouse=NAME&role=NAME. Give it a role that can only select.',
    isSecret: true,
  },
  parse(address) {
    const url = parseUrl(address, 'snowflake:');
    if (!url?.hostname) return null;
    return { label: `Snowflake account ${url.hostname}`, connect: ({ timeoutMs }) => open(url, timeoutMs) };
  },
};

function loadSdk(): typeof Sdk {
  // Otherwise the SDK probes the cloud providers' metadata addresses for its telemetry, as soon as it is loaded.
  Object.assign(process.env, {
    SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
    SNOWFLAKE_DISABLE_MINICORE: 'true',
  });
  try {
    const sdk: typeof Sdk = createRequire(import.meta.url)('snowflake-sdk');
    // Its log would go to standard output and to a file, and may hold cell values from error messages.
    sdk.configure({ logLevel: 'OFF', logFilePath: 'STDOUT' });
    return sdk;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    throw new LineamentError(
      'bad-input',
      'Snowflake needs its SDK. Run `npm install snowflake-sdk` beside Lineament.',
    );
  }
}

const codeOf = (error: unknown): string => String((error as { code?: unknown }).code ?? '');

function explain(error: unknown, fallback: Cause): LineamentError {
  return failure(CAUSES.get(codeOf(error).padStart(6, '0')) ?? fallback, codeOf(error));
}

async function open(
  { hostname, username, password, searchParams }: URL,
  timeoutMs: number,
): Promise<Connection> {
  if ([...searchParams.keys()].some((key) => !SETTINGS.includes(key)))
    throw new LineamentError('bad-input', `A Snowflake address takes only ${SETTINGS.join(', ')}.`);
  const sdk = loadSdk();

  let connection: Sdk.Connection;
  try {
    connection = sdk.createConnection({
      ...Object.fromEntries(searchParams),
      account: hostname.replace(/\.snowflakecomputing\.com$/, ''),
      username: decodeURIComponent(username),
      password: decodeURIComponent(password) || undefined,
      application: 'Lineament',
      timeout: timeoutMs,
      sfRetryMaxLoginRetries: 1,
    } as Sdk.ConnectionOptions);
    await new Promise((resolve, reject) =>
      connection.connect((error) => (error ? reject(error) : resolve(null))),
    );
  } catch (error) {
    throw explain(error, /^(39|404)/.test(codeOf(error)) ? 'login' : 'unreachable');
  }

  return {
    run: (sqlText, signal) =>
      new Promise((resolve, reject) => {
        const cancel = (): void => statement.cancel(() => {});
        const statement = connection.execute({
          sqlText,
          rowMode: 'array',
          parameters: { STATEMENT_TIMEOUT_IN_SECONDS: Math.ceil(timeoutMs / 1000) },
          complete(error, _statement, rows) {
            signal.removeEventListener('abort', cancel);
            if (error) reject(explain(error, 'other'));
            else resolve(rows ?? []);
          },
        });
        signal.addEventListener('abort', cancel);
      }),
    close: () => new Promise((resolve) => connection.destroy(() => resolve())),
  };
}
