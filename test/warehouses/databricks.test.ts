import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { freePort } from '@/scripts/free-port';
import { createCertificate } from '@/scripts/warehouses/certificate';
import { databricks } from '@/server/warehouse/adapters/databricks';
import { createScratch } from '../scratch';
import { times } from '../tables';
import { login, query } from './attempts';
import { closeNetwork } from './closed-network';
import { HTTP_PATH, PRINCIPAL, startDatabricks, TOKEN } from './spark/databricks-stand-in';
import { testWarehouse } from './suite';

/** The client offers OAuth only to a host in one of Databricks's domains. */
const WORKSPACE = 'stand-in.cloud.databricks.com';

const standIns = closeNetwork();
const scratch = createScratch();
const certificate = createCertificate(scratch.folder, WORKSPACE);
let server = null;

const addressOf = (values = {}) => {
  const usual = { host: '127.0.0.1', port: String(server.port), path: HTTP_PATH, token: TOKEN };
  return databricks.addressOf({ ...usual, caFile: certificate.caFile, ...values }, null);
};
const asPrincipal = (values = {}) =>
  addressOf({ host: WORKSPACE, port: undefined, token: undefined, ...PRINCIPAL, ...values });

beforeAll(async () => {
  server = await startDatabricks(scratch.folder, certificate);
  standIns.set(WORKSPACE, server.port);
  await server.run('CREATE SCHEMA ward');
}, 900_000);
beforeEach(
  () => void Object.assign(server.state, { paths: [], statements: [], starting: 0, losesAnswerTo: null }),
);
afterAll(async () => {
  await server?.stop();
  scratch.remove();
});

testWarehouse('databricks', async () => ({
  address: addressOf(),
  refusedAddress: addressOf({ token: 'dapi-wrong' }),
  schema: ['spark_catalog', 'ward'],
  types: { looseText: 'STRING COLLATE UNICODE_CI_AI_RTRIM' },
  // Spark's own catalog takes only plain names for tables.
  oddNames: ['select', 'a`; DROP--', "{{ b }} '?"],
  slowView: 'SELECT id % 7 AS salary FROM range(0, 1000000000000, 1, 1)',
  run: server.run,
  running: server.running,
  stop() {},
}));

test('a service principal signs in, and the client sends no telemetry and fetches nothing from storage', async () => {
  expect(await query(asPrincipal(), 'SELECT 7')).toEqual([[7]]);
  expect(new Set(server.state.paths)).toEqual(
    new Set(['/oidc/.well-known/oauth-authorization-server', '/oidc/v1/token', HTTP_PATH]),
  );
  expect(server.state.statements.at(-1)).toMatchObject({ statement: 'SELECT 7', canDownloadResult: false });
});

test('each way that a login fails is told apart', async () => {
  for (const [address, message] of [
    [asPrincipal({ clientSecret: 'wrong' }), 'refused the login (HTTP 401)'],
    [asPrincipal({ clientSecret: undefined }), 'needs a token, or a clientId and a clientSecret'],
    [addressOf({ token: undefined, ...PRINCIPAL }), 'refused the login (no OAuth for that host)'],
    [addressOf({ path: '/sql/1.0/warehouses/other' }), 'could not be reached (HTTP 404)'],
    [addressOf({ port: String(await freePort()) }), 'could not be reached (ECONNREFUSED)'],
    [addressOf({ caFile: undefined }), 'certificate could not be verified'],
  ])
    await expect(login(address)).rejects.toThrow(message);
});

test('a warehouse that is starting is waited for, as long as the time allows', async () => {
  server.state.starting = 2;
  await expect(login(addressOf(), { timeoutMs: 1 })).rejects.toThrow('The warehouse is starting');
  expect(await query(addressOf(), 'SELECT 7')).toEqual([[7]]);
});

test('the server is given the time-out, and a statement whose answer is lost is not sent again', async () => {
  server.state.losesAnswerTo = 'SELECT 7';
  await expect(query(addressOf(), 'SELECT 7', { timeoutMs: 45_000 })).rejects.toThrow('could not be reached');
  expect(
    server.state.statements.map(({ statement, queryTimeout }) => [statement, Number(queryTimeout)]),
  ).toEqual([
    ['SET STATEMENT_TIMEOUT = 45', 45],
    ['SELECT 7', 45],
  ]);
});

test('every page arrives, with numbers beyond 32 bits', async () => {
  const rows = await query(addressOf(), 'SELECT id, id * 100000000000 AS big FROM range(0, 1200, 1, 1)');
  expect(rows).toEqual(times(1200, (id) => [id, id * 1e11]));
});
