import { createRequire } from 'node:module';
import type * as Sdk from 'snowflake-sdk';
import { LineamentError } from '@/engine/base/errors';
import { type Adapter, type Cause, failure } from './adapter';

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

/** Snowflake has no read-only session, so give it a role that can only select. */
export async function openSnowflake(
  { hostname, username, password, searchParams }: URL,
  timeoutMs: number,
): Promise<Adapter> {
  const unknown = [...searchParams.keys()].find((key) => !SETTINGS.includes(key));
  if (unknown)
    throw new LineamentError('bad-input', `A Snowflake address takes only ${SETTINGS.join(', ')}.`);
  const sdk = loadSdk();
  const explain = (error: unknown, fallback: Cause): LineamentError => {
    const code = String((error as { code?: unknown }).code ?? '');
    return failure(CAUSES.get(code.padStart(6, '0')) ?? fallback, code);
  };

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
    throw explain(
      error,
      /^(39|404)/.test(String((error as { code?: unknown }).code)) ? 'login' : 'unreachable',
    );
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
