import { once } from 'node:events';
import { request } from 'node:http';
import { NOBODY, statusAs } from '../test/accounts';
import { lineament } from '../test/cli';
import { expect, test } from './fixtures';

async function statusOf(url, headers, method = 'GET') {
  const [response] = await once(request(url, { headers, method }).end(), 'response');
  response.resume();
  return response.statusCode;
}

test('the console answers only its own host and origin', async ({ app: { server } }) => {
  for (const path of ['/catalogs', '/api/health', '/api/trpc/catalogs.list']) {
    const url = server.url + path;
    expect(await statusOf(url, { origin: server.url })).toBe(200);
    expect(await statusOf(url, { host: 'localhost:9000' })).toBe(200);
    for (const headers of [
      { host: 'example.com' },
      { host: 'localhost.example.com' },
      { origin: 'http://example.com' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
      { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'no-cors' },
    ]) {
      expect(await statusOf(url, headers), JSON.stringify(headers)).toBe(403);
    }
  }
  expect(await statusOf(`${server.url}/api/uploads`, { origin: 'http://example.com' }, 'POST')).toBe(403);
});

test('the console answers only the account that started it, on every route', async ({ app: { server } }) => {
  test.skip(process.geteuid() !== 0, 'Only root can act as a second account.');
  const upgrade = ['-H', 'Connection: Upgrade', '-H', 'Upgrade: websocket'];
  for (const [status, path, ...flags] of [
    [200, '/catalogs'],
    [200, '/icon.svg'],
    [200, '/api/health'],
    [200, '/api/trpc/catalogs.list'],
    [201, '/api/uploads', '--data', '[]'],
    [200, '/api/session', ...upgrade],
  ]) {
    const request = [server.url + path, ...flags];
    expect([await statusAs(0, request), await statusAs(NOBODY, request)], path).toEqual([status, 403]);
  }
});

test('each page has a strict CSP with a nonce of its own', async ({ app: { server } }) => {
  const pages = await Promise.all([1, 2].map(() => fetch(`${server.url}/catalogs`)));
  const [first, second] = pages.map(({ headers }) => headers.get('content-security-policy'));
  const nonce = /^default-src 'none'; script-src 'nonce-([^']+)' 'strict-dynamic';/.exec(first)[1];
  expect(second).not.toContain(nonce);
  const scripts = (await pages[0].text()).match(/<script[^>]*>/g);
  expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
});

test('a second console on the same folder is refused, and the first goes on', async ({ app }) => {
  const second = await lineament(['serve', '--port', '0'], { LINEAMENT_HOME: app.home });
  expect(second).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Another Lineament console is using'),
  });
  expect(await statusOf(`${app.server.url}/api/health`, {})).toBe(200);
});

test('the measure worker keeps its own policy, from the cache too', async ({ app: { server } }) => {
  const url = `${server.url}/measure/worker.js`;
  const whole = await fetch(url);
  const cached = await fetch(url, { headers: { 'if-none-match': whole.headers.get('etag') } });
  const head = await fetch(url, { method: 'HEAD' });
  expect([whole.status, cached.status, head.status]).toEqual([200, 304, 200]);
  expect(await whole.text()).toContain('read_csv');
  for (const { headers } of [whole, cached, head])
    expect(headers.get('content-security-policy')).toMatch(/connect-src blob:$/);
});
