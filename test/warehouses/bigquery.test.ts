import { generateKeyPairSync } from 'node:crypto';
import https from 'node:https';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { apiAt, importExport } from '@/bench/console-client';
import { freePort } from '@/scripts/free-port';
import { createCertificate } from '@/scripts/warehouses/certificate';
import { bigquery } from '@/server/warehouse/adapters/bigquery';
import { lineament, serve } from '../cli';
import { table, urn } from '../records';
import { createScratch } from '../scratch';
import { connected, login, query } from './attempts';
import { PROJECT, SUBJECT_TOKEN, startBigQuery, startTokenServer } from './bigquery/stand-in';
import { closeNetwork } from './closed-network';
import { testWarehouse } from './suite';

/** The client asks nowhere else for a service account's token. */
const TOKEN_HOST = 'oauth2.googleapis.com';

const standIns = closeNetwork();
const scratch = createScratch();
const certificate = createCertificate(scratch.folder, TOKEN_HOST);
const keyOf = (private_key) =>
  JSON.stringify({ type: 'service_account', client_email: 'counter@clinic.example', private_key });
const addressOf = (key, host = PROJECT) => bigquery.addressOf({ host, key }, null);
const address = addressOf(keyOf(certificate.key));
let [server, tokens] = [];

beforeAll(async () => {
  // On a machine of Google's own, the client would take the machine's credentials.
  createRequire(import.meta.url)('gcp-metadata').setGCPResidency(false);
  tokens = await startTokenServer(certificate);
  standIns.set(TOKEN_HOST, tokens.port);
  https.globalAgent.options.ca = certificate.cert;
  server = await startBigQuery(scratch.folder);
  await server.run('CREATE SCHEMA ward');
}, 900_000);

beforeEach(() => {
  vi.stubEnv('BIGQUERY_EMULATOR_HOST', server.url);
  vi.stubEnv('GOOGLE_APPLICATION_CREDENTIALS', '');
  vi.stubEnv('CLOUDSDK_CONFIG', scratch.folder);
  server.state.jobs.clear();
});

afterAll(async () => {
  https.globalAgent.options.ca = undefined;
  tokens?.stop();
  await server?.stop();
  scratch.remove();
});

testWarehouse('bigquery', async () => ({
  address,
  refusedAddress: addressOf(
    keyOf(
      generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' }),
    ),
  ),
  schema: [PROJECT, 'ward'],
  // BigQuery allows no backtick in a name, and the emulator only a plain one for a table.
  oddNames: ['Order', 'select', "a b: #'%"],
  // The emulator reports a failed cast as a column of the wrong type.
  failingSql: 'LENGTH(CAST(ERROR(diagnosis) AS STRING))',
  run: server.run,
  running: async () => server.state.running.size,
  stop() {},
}));

const federationOf = () => ({
  type: 'external_account',
  audience: 'ci',
  subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
  token_url: `https://127.0.0.1:${tokens.port}/token`,
  credential_source: { file: scratch.write('token', SUBJECT_TOKEN) },
});

function setState(changes) {
  const before = { ...server.state };
  Object.assign(server.state, changes);
  onTestFinished(() => void Object.assign(server.state, before));
}

test('application default credentials sign in, and without any it asks no metadata server', async () => {
  await expect(login(addressOf())).rejects.toThrow('No application default credentials');
  const federation = federationOf();
  vi.stubEnv('GOOGLE_APPLICATION_CREDENTIALS', scratch.write('federation.json', federation));
  expect(await query(addressOf(), 'SELECT 7')).toEqual([[7]]);
  // Pasted as a key, these would have the console read a file and send it away.
  await expect(login(addressOf(JSON.stringify(federation)))).rejects.toThrow("not a service account's key");
});

test('a wrong project, a broken key and a server that is not there are told apart', async () => {
  await expect(login(addressOf(keyOf(certificate.key), 'other'))).rejects.toThrow('no such project');
  await expect(login(addressOf(keyOf('hunter2')))).rejects.toThrow("not a service account's key");
  vi.stubEnv('BIGQUERY_EMULATOR_HOST', `http://127.0.0.1:${await freePort()}`);
  await expect(login(address)).rejects.toThrow('could not be reached (ECONNREFUSED)');
});

test.each([
  [5_000_000_000_000, 5_000_000_000_000],
  [undefined, null],
])('a dry run that reads %s bytes says so, and runs no job', async (bytes, estimate) => {
  setState({ bytes });
  expect(await connected(address, (connection, limits) => connection.estimate('SELECT 7', limits))).toBe(
    estimate,
  );
  expect(server.state.jobs.size).toBe(0);
});

test('BigQuery itself is given the cap and the time-out', async () => {
  await expect(query(address, 'SELECT 7', { maxBytes: 11_999_999 })).rejects.toThrow(
    'warehouse.maxGigabytes',
  );
  await query(address, 'SELECT 7', { maxBytes: 12_000_000, timeoutMs: 45_000 });
  expect([...server.state.jobs.values()]).toMatchObject([
    { jobTimeoutMs: '45000', query: { maximumBytesBilled: '12000000', useLegacySql: false } },
  ]);
});

test('a job whose answer is lost is billed once, and found in its region', async () => {
  setState({ losesAnswer: true });
  expect(await query(address, 'SELECT 7')).toEqual([[7]]);
  expect([server.state.losesAnswer, server.state.jobs.size, server.state.region]).toEqual([false, 1, 'US']);
});

test('every page arrives, with numbers beyond 32 bits', async () => {
  setState({ pageRows: 2 });
  const rows = await query(
    address,
    'SELECT n, n * 100000000000000 AS big FROM UNNEST([1, 2, 3, 4, 5]) AS n ORDER BY n',
  );
  expect(rows).toEqual([1, 2, 3, 4, 5].map((n) => [n, n * 1e14]));
});

/** A table in the emulator, its catalog, and what another process needs to sign in. */
async function billedTable(name) {
  await server.run(`CREATE TABLE ward.${name} AS SELECT 'f' AS gender UNION ALL SELECT 'm' AS gender`);
  const id = `bigquery:${PROJECT}.ward.${name}`;
  const env = {
    GOOGLE_APPLICATION_CREDENTIALS: scratch.write('federation.json', federationOf()),
    NODE_EXTRA_CA_CERTS: scratch.write('authority.pem', certificate.cert),
    METADATA_SERVER_DETECTION: 'none',
  };
  return { urn: urn(id), records: table(id, 'gender'), env };
}

test('prove says what a query reads, and nothing is billed in a dry run or over the cap', async () => {
  const { records, env } = await billedTable('proved');
  const from = ['--from', scratch.write('catalog.json', records), '--asset', 'proved'];
  const prove = (...flags) =>
    lineament(['prove', ...from, '--columns', 'gender', '--warehouse', addressOf(), ...flags], env);

  expect((await prove('--dry-run')).stdout).toContain('The query reads 12 MB.');
  expect(server.state.jobs.size).toBe(0);
  expect(await prove()).toMatchObject({ code: 0, stderr: expect.stringContaining('The query reads 12 MB.') });
  expect(server.state.jobs.size).toBe(1);
  setState({ bytes: 5e12 });
  expect(await prove()).toMatchObject({ code: 2, stdout: expect.stringContaining('would read 5 TB') });
  expect(server.state.jobs.size).toBe(1);
});

test('the console gives the cost for nothing, and measures only under the cap', async () => {
  const { urn, records, env } = await billedTable('measured');
  const running = await serve(join(scratch.folder, 'home'), { env });
  onTestFinished(() => running.stop());
  const { warehouse } = apiAt(running.url);
  const catalogId = await importExport(running.url, JSON.stringify(records));
  await warehouse.connect.mutate({ catalogId, platform: 'bigquery', address: addressOf() });
  const asked = { catalogId, urn, question: { columns: ['gender'] } };

  expect(await warehouse.estimate.query(asked)).toEqual({ bytes: 12_000_000, maxBytes: 1e11 });
  expect(server.state.jobs.size).toBe(0);
  await warehouse.measure.mutate(asked);
  expect([...server.state.jobs.values()]).toMatchObject([{ query: { maximumBytesBilled: '100000000000' } }]);
  setState({ bytes: 5e12 });
  expect((await warehouse.measure.mutate(asked)).error).toContain('would read 5 TB');
  expect(server.state.jobs.size).toBe(1);
});
