import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { Hono } from 'hono';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { needs } from '@/server/auth/route';
import { ANONYMOUS, LOCAL_USER } from '@/server/platform/actors';
import { listenOnLoopback } from '@/test/team';
import { createRequestHandler } from './handle-request';

const GLOBALS = [Request, Response];
const SIGNED_IN = { cookie: 'admin' };
const log = { error: vi.fn() };
let site = null;

beforeAll(async () => {
  const answer = (c) => c.text('reached');
  const gate = {
    admits: async () => true,
    identify: async ({ cookie }) => ({ actor: cookie ? LOCAL_USER : ANONYMOUS, session: { cookie } }),
    routes: new Hono()
      .get('/stated', needs('administer'), answer)
      .get('/unstated', answer)
      .get('/stated-late', answer, needs('administer')),
  };
  async function renderPage({ url, headers }, response) {
    if (url === '/breaks-late') response.write('half a page');
    if (url.startsWith('/breaks')) throw new Error('A detail');
    response.end(JSON.stringify({ url, headers }));
  }
  const services = { log, db: { $queryRaw: async () => [] }, publicUrl: 'https://lineament.example.com' };
  site = await listenOnLoopback();
  site.server.on('request', createRequestHandler({ services, gate, renderPage, isDev: false }));
});
afterAll(() => site.stop());

/** Sends the path as it is written, which fetch would not. */
async function send(path, headers = {}) {
  const [response] = await once(request(site.url, { path, headers }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('the global Request and Response, which Next.js uses, stay as they are', () => {
  expect([Request, Response]).toEqual(GLOBALS);
});

test('a route that does not start with its permission cannot be reached, even by an admin', async () => {
  const answers = ['stated', 'unstated', 'stated-late'].map((name) => send(`/api/auth/${name}`, SIGNED_IN));
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([200, 404, 404]);
});

test.each([
  ['/_next/static/../../team', 303],
  ['/_next/static/%2e%2e/%2E./team', 303],
  ['/_next/static/..\\..\\team', 303],
  ['/_next/%73tatic/a.js', 303],
  ['/sign-in/../measure/worker.js', 303],
  ['/%61pi/session', 303],
  ['//api/session', 303],
  ['/api//session', 404],
  ['/api/session/', 404],
  ['/api/%73ession', 404],
  ['/api/health/../auth/stated', 401],
  ['http://localhost/api/session', 400],
])('a stranger who asks for %s gets %i', async (path, status) => {
  expect((await send(path)).status).toBe(status);
});

test('Next.js gets only a path that the guard has judged', async () => {
  expect(JSON.parse((await send('/team/../sign-in?next=%2Fa')).body).url).toBe('/sign-in?next=%2Fa');
  // Refused where Node leaves these dots in place, and sent to sign in where it resolves them.
  expect([400, 303]).toContain((await send('/_next/static/.a/../../../team')).status);
});

test('a foreign Host reaches the health check and nothing else, however either is spelled', async () => {
  for (const host of ['[2001:db8:0:0:0:0:0:1]:4747', 'localhost/api/health?', 'not a host']) {
    const paths = ['/api/health', '/api/health/../session', '/api/%68ealth', '/sign-in'];
    const answers = await Promise.all(paths.map((path) => send(path, { host })));
    expect(
      answers.map(({ status }) => status),
      host,
    ).toEqual([200, 403, 403, 403]);
  }
});

test("a page gets its response's nonce and its session, whatever the client claims", async () => {
  const claims = { 'x-nonce': 'mine', 'x-session': 'mine', 'content-security-policy': 'mine' };
  const { headers, body } = await send('/team', { ...claims, ...SIGNED_IN });
  const given = JSON.parse(body).headers;
  expect(given['content-security-policy']).toBe(headers['content-security-policy']);
  expect(headers['content-security-policy']).toContain(`script-src 'nonce-${given['x-nonce']}'`);
  expect(JSON.parse(decodeURIComponent(given['x-session']))).toEqual(SIGNED_IN);
  expect(JSON.parse((await send('/icon.svg', claims)).body).headers['x-session']).toBe('');
});

test.each(['/sign-in', '/team', '/api/session', '/api/none', '/api/trpc/catalogs.list'])(
  '%s carries the security headers',
  async (path) => {
    const { headers } = await send(path);
    expect(headers).toMatchObject({
      'content-security-policy': expect.stringMatching(/^default-src 'none'; script-src 'nonce-/),
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'same-origin',
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-resource-policy': 'same-origin',
    });
    expect(headers['cache-control']).toBe(path === '/sign-in' ? undefined : 'no-store');
  },
);

test('a client that is refused can finish sending', async () => {
  const sent = request(`${site.url}/api/uploads`, { method: 'POST' }).end(Buffer.alloc(2 ** 27));
  const [[response]] = await Promise.all([once(sent, 'response'), once(sent, 'finish')]);
  // Left open, it would be reset when the server stops with some of it unread, and nothing would catch that.
  sent.destroy();
  expect(response.statusCode).toBe(401);
});

test('a page that fails is logged, and masked or cut off', async () => {
  const { status, body } = await send('/breaks', SIGNED_IN);
  expect([status, JSON.parse(body).error]).toEqual([500, expect.stringMatching(/^Something went wrong/)]);
  await expect(send('/breaks-late', SIGNED_IN)).rejects.toThrow();
  expect(log.error).toHaveBeenCalledTimes(2);
});
