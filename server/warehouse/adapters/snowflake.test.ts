import { generateKeyPairSync, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { createScratch } from '@/test/scratch';
import { parseAddress } from '../address';
import { tryLogin } from '../guarded-warehouse';
import { snowflake } from './snowflake';

const scratch = createScratch();
const newPair = () => generateKeyPairSync('rsa', { modulusLength: 2048 });
const { publicKey, privateKey } = newPair();
const pemOf = (key, passphrase?) =>
  key.export({ format: 'pem', type: 'pkcs8', ...(passphrase && { cipher: 'aes-256-cbc', passphrase }) });

function isSigned({ AUTHENTICATOR, TOKEN = '' }) {
  const [header, claims, signature = ''] = TOKEN.split('.');
  return (
    AUTHENTICATOR === 'SNOWFLAKE_JWT' &&
    verify('sha256', Buffer.from(`${header}.${claims}`), publicKey, Buffer.from(signature, 'base64url'))
  );
}

// fakesnow lets anybody in. This checks the token's signature, as Snowflake does.
const server = createServer(async (request, response) => {
  const isRefused = request.url.includes('login-request') && !isSigned((await json(request)).data);
  const session = {
    token: 't',
    masterToken: 'm',
    validityInSeconds: 3600,
    masterValidityInSeconds: 3600,
    parameters: [],
  };
  response.setHeader('content-type', 'application/json');
  if (request.url.includes('query-request')) {
    const data = { sqlState: '57P03' };
    response.end(JSON.stringify({ success: false, code: '000606', message: 'No active warehouse.', data }));
    return;
  }
  response.end(
    JSON.stringify(
      isRefused
        ? { success: false, code: '390144', message: 'JWT token is invalid.' }
        : { success: true, data: session },
    ),
  );
});
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => {
  server.closeAllConnections();
  server.close();
  scratch.remove();
});

const addressWith = (values) => {
  const accessUrl = `http://127.0.0.1:${server.address().port}`;
  return snowflake.addressOf({ host: 'account', user: 'me', accessUrl, ...values });
};
const login = (values) => tryLogin(parseAddress(addressWith(values)), '');

test('a session with no warehouse is told to name one', async () => {
  const limits = { signal: new AbortController().signal, timeoutMs: 60_000 };
  const connection = await snowflake.parse(addressWith({ privateKey: pemOf(privateKey) })).connect(limits);
  await expect(connection.run('SELECT 1', limits).finally(connection.close)).rejects.toThrow(
    'No warehouse is active',
  );
});

test.each([
  ['a key in a file', { privateKeyPath: scratch.write('key.p8', pemOf(privateKey)) }],
  [
    'a pasted key with a passphrase',
    { privateKey: ` ${pemOf(privateKey, 'open sesame')}`, privateKeyPass: 'open sesame' },
  ],
])('%s signs in with no further setting', async (_, values) => {
  await expect(login(values)).resolves.toBeUndefined();
});

test.each([
  ["somebody else's key", { privateKey: pemOf(newPair().privateKey) }, 'refused the login (390144)'],
  [
    'a wrong passphrase',
    { privateKey: pemOf(privateKey, 'open sesame'), privateKeyPass: 'no' },
    'private key could not be read',
  ],
  ['no passphrase', { privateKey: pemOf(privateKey, 'open sesame') }, 'private key could not be read'],
  ['a missing file', { privateKeyPath: `${scratch.folder}/none.p8` }, 'none.p8'],
])('%s is named as the fault', async (_, values, fault) => {
  await expect(login(values)).rejects.toThrow(fault);
});
