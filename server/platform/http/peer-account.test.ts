import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer, isIPv6 } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createRequestHandler } from '@/server/api/http/handle-request';
import { openGate } from '@/server/auth/gate';
import { NOBODY, statusAs } from '@/test/accounts';
import { ownsByLsof, ownsInSocketTable } from './peer-account';

const OWN = process.geteuid();

/** Where a server listens, and what its client calls. */
const ADDRESSES = [
  ['127.0.0.1', '127.0.0.1'],
  ['127.0.0.1', '::ffff:127.0.0.1'],
  ['::1', '::1'],
];

async function connection(host, called) {
  const server = createServer({ allowHalfOpen: true });
  await once(server.listen(0, host), 'listening');
  const client = connect(server.address().port, called);
  const [accepted] = await once(server, 'connection');
  onTestFinished(() => {
    for (const socket of [client, accepted]) socket.destroy();
    server.close();
  });
  const ends = [
    { address: accepted.remoteAddress, port: accepted.remotePort },
    { address: accepted.localAddress, port: accepted.localPort },
  ];
  return { client, accepted, ends };
}

describe.each([
  ["the kernel's table", ownsInSocketTable],
  ['lsof', ownsByLsof],
])('%s', (_, owns) => {
  test.each(ADDRESSES)('names the account that calls %s as %s', async (host, called) => {
    const { ends } = await connection(host, called);
    expect([await owns(OWN, ...ends), await owns(OWN + 1, ...ends)]).toEqual([true, false]);
  });

  test('gives a socket that has been closed to nobody, not to root', async () => {
    const { client, accepted, ends } = await connection('127.0.0.1', '127.0.0.1');
    client.destroy();
    await once(accepted.resume(), 'end');
    expect([await owns(0, ...ends), await owns(OWN, ...ends)]).toEqual([false, false]);
  });
});

// Only root can act as a second account. The browser tests do the same to a whole console.
test.runIf(OWN === 0).each(ADDRESSES)(
  'a second account is refused at %s, called as %s',
  async (host, called) => {
    const services = { db: { user: { findFirst: async () => null } } };
    const gate = await openGate(services, null);
    const server = createHttpServer(createRequestHandler({ services, gate, isDev: false }));
    await once(server.listen(0, host), 'listening');
    onTestFinished(() => server.close());
    const url = `http://${isIPv6(called) ? `[${called}]` : called}:${server.address().port}/api/session`;
    const request = [url, '-H', 'Host: localhost'];
    expect([await statusAs(OWN, request), await statusAs(NOBODY, request)]).toEqual([200, 403]);
  },
);
