import { createPrivateKey } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type * as Sdk from 'snowflake-sdk';
import type { LineamentError } from '@/engine/base/errors';
import { SNOWFLAKE } from '@/engine/sql/dialects/snowflake';
import { explainFileError } from '@/server/platform/file-errors';
import { type Adapter, type Cause, type Connection, decoded, failure, parseUrl, settingsOf } from './adapter';
import { type FormValues, PASSWORD, writeUrl } from './form';
import { loadDriver } from './load-driver';

const SETTINGS = [
  'warehouse',
  'role',
  'database',
  'authenticator',
  'token',
  'privateKey',
  'privateKeyPath',
  'privateKeyPass',
  'accessUrl',
];
/** By Snowflake's error code. */
const CAUSES = new Map<string, Cause>([
  ['002003', 'table'],
  ['002043', 'table'],
  ['000904', 'column'],
  ['000606', 'compute'],
  ['003001', 'privilege'],
  ['390100', 'login'],
  ['390144', 'login'],
]);

export const snowflake: Adapter = {
  dialect: SNOWFLAKE,
  example: 'snowflake://user@account?privateKeyPath=FILE&warehouse=NAME',
  form: {
    note: 'Snowflake has no read-only session, so give it a role that can only select.',
    fields: [
      { name: 'host', label: 'Account', placeholder: 'myorg-myaccount' },
      { name: 'warehouse', label: 'Warehouse', isOptional: true },
      { name: 'role', label: 'Role', isOptional: true },
      { name: 'user', label: 'User' },
    ],
    signIns: [
      {
        name: 'key-pair',
        label: 'Key pair',
        fields: [
          {
            name: 'privateKey',
            label: 'Private key',
            hint: 'The whole of its PEM file, such as rsa_key.p8.',
            isSecret: true,
            isLong: true,
          },
          { name: 'privateKeyPass', label: 'Passphrase', isSecret: true, isOptional: true },
        ],
      },
      {
        name: 'password',
        label: 'Password',
        hint: 'Snowflake is retiring sign-in by a password alone.',
        fields: [PASSWORD],
      },
    ],
  },
  addressOf: (values) => writeUrl('snowflake', values),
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
  const sdk = loadDriver<typeof Sdk>('snowflake-sdk', 'Snowflake');
  // Its log would go to standard output and to a file, and may hold cell values from error messages.
  sdk.configure({ logLevel: 'OFF', logFilePath: 'STDOUT' });
  return sdk;
}

const codeOf = (error: unknown): string => String((error as { code?: unknown }).code ?? '');

function explain(error: unknown, fallback: Cause): LineamentError {
  return failure(CAUSES.get(codeOf(error).padStart(6, '0')) ?? fallback, codeOf(error));
}

/** Decrypted here, since the SDK's error for a wrong passphrase looks like one of the network. */
async function readKey({
  privateKey,
  privateKeyPath: path,
  privateKeyPass: passphrase = '',
}: FormValues): Promise<string | undefined> {
  const key =
    privateKey ?? (path && (await readFile(path, 'utf8').catch((error) => explainFileError(path, error))));
  if (key === undefined) return undefined;
  try {
    return String(createPrivateKey({ key: key.trim(), passphrase }).export({ format: 'pem', type: 'pkcs8' }));
  } catch {
    throw failure('key');
  }
}

async function open(url: URL, loginMs: number): Promise<Connection> {
  const { hostname, username, password } = url;
  const { privateKey, privateKeyPath, privateKeyPass, ...settings } = settingsOf(url, 'Snowflake', SETTINGS);
  const key = await readKey({ privateKey, privateKeyPath, privateKeyPass });
  const sdk = loadSdk();

  let connection: Sdk.Connection;
  try {
    connection = sdk.createConnection({
      // The SDK ignores a key unless it is told to use it.
      ...(key && { privateKey: key, ...(!password && { authenticator: 'SNOWFLAKE_JWT' }) }),
      ...settings,
      account: hostname.replace(/\.snowflakecomputing\.com$/, ''),
      username: decoded(username),
      password: decoded(password) || undefined,
      application: 'Lineament',
      timeout: loginMs,
      sfRetryMaxLoginRetries: 1,
    } as Sdk.ConnectionOptions);
    await new Promise((resolve, reject) =>
      connection.connect((error) => (error ? reject(error) : resolve(null))),
    );
  } catch (error) {
    throw explain(error, /^(39|404)/.test(codeOf(error)) ? 'login' : 'unreachable');
  }

  return {
    run: (sqlText, { signal, timeoutMs }) =>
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
