import { sign } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freePort } from '@/scripts/free-port';
import { QUICK_JAVA } from '@/scripts/warehouses/server-process';
import { startTrinoCluster, TRINO_USER } from '@/scripts/warehouses/trino-cluster';
import { trino } from '@/server/warehouse/adapters/trino';
import { createScratch } from '../scratch';
import { connected, login, query } from './attempts';
import { closeNetwork } from './closed-network';
import { listen } from './listen';
import { testWarehouse } from './suite';

closeNetwork();
const scratch = createScratch();
let cluster = null;

const addressOf = (values) => {
  const { tlsPort, certificate } = cluster;
  return trino.addressOf(
    { host: '127.0.0.1', port: String(tlsPort), caFile: certificate.caFile, ...values },
    null,
  );
};
const withPassword = (values) =>
  addressOf({ user: TRINO_USER.name, password: TRINO_USER.password, ...values });
const unencrypted = (port) => addressOf({ user: 'anyone', tls: 'off', port: String(port) });

function jwtOf(claims) {
  const encoded = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');
  const signed = `${encoded({ alg: 'RS256' })}.${encoded(claims)}`;
  return `${signed}.${sign('sha256', Buffer.from(signed), cluster.certificate.key).toString('base64url')}`;
}

async function serve(answer, certificate?) {
  const server = await listen(answer, certificate);
  onTestFinished(server.stop);
  return server.port;
}

async function queriesOf(condition) {
  const sql = `SELECT query_id FROM system.runtime.queries WHERE source = 'lineament' AND ${condition}`;
  return (await cluster.run(sql)).flat();
}

beforeAll(async () => {
  cluster = await startTrinoCluster(scratch.folder, QUICK_JAVA);
  await cluster.run('CREATE SCHEMA clinic.ward');
}, 900_000);
afterAll(async () => {
  await cluster?.stop();
  scratch.remove();
});

testWarehouse('trino', async () => ({
  address: cluster.address,
  refusedAddress: withPassword({ password: 'wrong' }),
  schema: ['clinic', 'ward'],
  isReadOnly: true,
  slowView: 'SELECT linenumber AS salary FROM tpch.sf100000.lineitem',
  run: cluster.run,
  running: async () =>
    (await queriesOf(`state NOT IN ('FINISHED', 'FAILED') AND query LIKE '%"slow"%'`)).length,
  async scansOf(task) {
    const before = await queriesOf('true');
    await task();
    const ids = (await queriesOf('true')).filter((id) => !before.includes(id));
    const rowsRead = async (id) => {
      const url = `http://127.0.0.1:${cluster.plainPort}/v1/query/${id}`;
      const { queryStats } = await (await fetch(url, { headers: { 'X-Trino-User': 'admin' } })).json();
      return queryStats.physicalInputPositions;
    };
    const [[rows]] = await cluster.run('SELECT COUNT(*) FROM clinic.ward.people');
    return (await Promise.all(ids.map(rowsRead))).reduce((sum, read) => sum + read) / rows;
  },
  stop() {},
}));

test("a JWT signs in as its subject, and not as this machine's user", async () => {
  expect(await query(addressOf({ token: jwtOf({ sub: 'robot' }) }), 'SELECT current_user')).toEqual([
    ['robot'],
  ]);
});

test('each way that a login fails is told apart', async () => {
  const [notTrino, missing] = [await serve(() => [200, Buffer.from('<html>')]), await serve(() => [404, {}])];
  for (const [address, message] of [
    [addressOf({ token: jwtOf({ sub: 'robot', exp: 1 }) }), 'refused the login (HTTP 401)'],
    [addressOf({ user: TRINO_USER.name }), 'refused the login (HTTP 401)'],
    [withPassword({ caFile: undefined }), 'certificate could not be verified'],
    [withPassword({ port: String(cluster.plainPort) }), 'does not offer TLS'],
    [withPassword({ tls: 'off' }), 'only over TLS'],
    [withPassword({ port: String(await freePort()) }), 'could not be reached (ECONNREFUSED)'],
    [unencrypted(notTrino), 'could not be reached'],
    [unencrypted(missing), 'could not be reached (HTTP 404)'],
  ])
    await expect(login(address)).rejects.toThrow(message);
});

test('a password does not follow a next page that lacks TLS', async () => {
  const seen = [];
  const plain = await serve(({ headers }) => seen.push(headers) && [200, {}]);
  const port = await serve(
    () => [200, { id: 'q', nextUri: `http://127.0.0.1:${plain}/next` }],
    cluster.certificate,
  );
  await expect(login(withPassword({ port: String(port) }))).rejects.toThrow('does not offer TLS');
  expect(seen).toEqual([]);
});

test('an empty answer is not taken for the last page', async () => {
  const port = await serve(({ method, headers }) =>
    method === 'POST' ? [200, { id: 'q', nextUri: `http://${headers.host}/next` }] : [200, Buffer.alloc(0)],
  );
  await expect(login(unencrypted(port))).rejects.toThrow('could not be reached (not Trino)');
});

test('a gateway that is busy is asked again', async () => {
  const statuses = [503, 429];
  const gateway = await serve(async ({ method, url, headers }, body) => {
    if (statuses.length > 0) return [statuses.shift(), {}];
    const own = Object.entries(headers).filter(([name]) => name.startsWith('x-trino'));
    const answer = await fetch(`http://127.0.0.1:${cluster.plainPort}${url}`, { method, headers: own, body });
    return [answer.status, await answer.json()];
  });
  expect(await query(unencrypted(gateway), 'SELECT 7')).toEqual([[7]]);
});

test('after a query fails, the next one runs, and still may not write', () =>
  connected(cluster.address, async (connection, limits) => {
    await expect(connection.run('SELECT * FROM other.ward.people', limits)).rejects.toThrow(
      'CATALOG_NOT_FOUND',
    );
    expect(await connection.run('SELECT 7', limits)).toEqual([[7]]);
    await expect(connection.run('CREATE SCHEMA clinic.other', limits)).rejects.toThrow('READ_ONLY_VIOLATION');
  }));

test('every page arrives, with numbers beyond 32 bits', async () => {
  // Trino ends a page at about a megabyte.
  const rows = await query(
    cluster.address,
    'SELECT custkey * 1000000000, comment FROM tpch.sf1.customer WHERE custkey <= 60000',
  );
  expect([
    new Set(rows.map(([key]) => key)).size,
    rows.reduce((most, [key]) => Math.max(most, key), 0),
  ]).toEqual([60_000, 6e13]);
});
