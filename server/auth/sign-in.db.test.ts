import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { startHttpConsole } from '@/test/http-console';
import { startOidcProvider } from '@/test/oidc-provider';
import { useServices } from '@/test/services';
import { addMember, addToken, PASSWORD } from '@/test/team';
import { issueAdminLink } from './invitations';

const harness = useServices();
const DAY = 86_400_000;
const started = [];
let [site, provider, db] = [];

async function start(variablesFor) {
  // A refused sign-in is worth a warning, which the harness would take for a fault.
  const log = harness.services.log.child({}, { level: 'error' });
  started.push(await startHttpConsole({ ...harness.services, log }, variablesFor));
  return started.at(-1);
}

async function startWithProvider(more = {}, isDown = false) {
  const own = await start(async (url) => {
    provider = Object.assign(await startOidcProvider(url), { isDown });
    started.push(provider);
    return { ...provider.variables, ...more };
  });
  return own;
}

beforeAll(() => {
  db = harness.services.db;
});
beforeEach(async () => {
  for (const table of ['user', 'invitation', 'signInAttempts']) await db[table].deleteMany();
  site = await start();
});
afterEach(() => vi.useRealTimers());
afterAll(() => Promise.all(started.map(({ stop }) => stop())));

const secretOf = ({ url }) => new URL(url).hash.slice(1);
const join = (visitor, link, more = {}) =>
  visitor.post('/api/auth/join', { secret: secretOf(link), name: 'Ada', password: PASSWORD, ...more });
const later = (ms) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });

async function member(role, email = `${role}@example.com`) {
  const user = await addMember(db, { email, role, password: PASSWORD });
  const visitor = site.visitor();
  await visitor.signIn(email);
  return Object.assign(visitor, { user, id: user.id });
}

describe('the first admin', () => {
  test('comes from a link that works once, however many are out and whoever races for it', async () => {
    const links = [await issueAdminLink(site.services, null), await issueAdminLink(site.services, null)];
    const answers = await Promise.all(
      [0, 0, 1].map((which, n) => join(site.visitor(), links[which], { email: `ada${n}@example.com` })),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 404, 404]);
    expect(await db.user.findMany()).toMatchObject([{ role: 'admin' }]);
    expect((await join(site.visitor(), await issueAdminLink(site.services, null))).status).toBe(404);
  });

  test('keeps the link through a mistake in the form', async () => {
    const link = await issueAdminLink(site.services, null);
    const ada = site.visitor();
    for (const [mistake, error] of [
      [{ password: 'short' }, 'A password needs at least 12 characters.'],
      [{ email: 'ada' }, 'That is not an email address.'],
      [{ email: undefined }, 'Give your email address.'],
      [{ name: undefined }, 'Give your name.'],
    ])
      expect((await join(ada, link, { email: 'ada@example.com', ...mistake })).body).toEqual({ error });
    await join(ada, link, { email: ' Ada@Example.com', name: 'Ada\n\u202eKing\u0000' });
    expect(await ada.person()).toMatchObject({ email: 'ada@example.com', role: 'admin' });
    expect((await ada.person()).name).toMatch(/^Ada King\W?$/);
  });

  test('ends the open console that shares the database, and keeps another from starting', async () => {
    const withoutSignIn = () => ({ LINEAMENT_PUBLIC_URL: '' });
    const local = (await start(withoutSignIn)).visitor();
    expect(await local.call('catalogs.list')).toEqual([]);
    await expect(local.call('team.invite', { email: 'a@example.com', role: 'admin' })).rejects.toThrow(
      'no sign-in',
    );
    expect((await local.send('/', { headers: { 'x-forwarded-for': '192.0.2.1' } })).status).toBe(403);

    await addMember(db, { email: 'ada@example.com', role: 'admin' });
    await expect(local.call('catalogs.list')).rejects.toThrow('belongs to a team');
    await expect(start(withoutSignIn)).rejects.toThrow('belongs to a team');
  });
});

describe('an invitation', () => {
  test('gives its own address and role, once', async () => {
    const admin = await member('admin');
    const link = await admin.call('team.invite', { email: 'Bo@example.com', role: 'viewer' });
    expect(JSON.stringify(await db.invitation.findMany())).not.toContain(secretOf(link));
    const bo = site.visitor();
    await join(bo, link, { email: 'admin@example.com', role: 'admin' });
    expect(await bo.person()).toMatchObject({ email: 'bo@example.com', role: 'viewer' });
    expect((await join(site.visitor(), link)).status).toBe(404);
    await expect(admin.call('team.invite', { email: 'bo@example.com', role: 'admin' })).rejects.toThrow(
      'already',
    );
  });

  test('ends when it is replaced or withdrawn, when its maker is demoted or removed, and with time', async () => {
    const [admin, other] = [await member('admin'), await member('admin', 'other@example.com')];
    const invite = (by = admin) => by.call('team.invite', { email: 'bo@example.com', role: 'admin' });
    for (const [maker, end] of [
      [admin, invite],
      [admin, async () => admin.call('team.withdraw', (await admin.call('team.invitations'))[0])],
      [
        other,
        async () => {
          for (const role of ['viewer', 'admin']) await admin.call('team.setRole', { id: other.id, role });
        },
      ],
      [other, () => admin.call('team.remove', { id: other.id })],
      [admin, () => later(7 * DAY + 1)],
    ]) {
      const link = await invite(maker);
      await end();
      expect((await join(site.visitor(), link)).status).toBe(404);
    }
  });

  test("is the only way in: none of better-auth's own routes answers", async () => {
    const body = { email: 'eve@example.com', name: 'Eve', password: PASSWORD, role: 'admin' };
    const admin = await member('admin');
    for (const path of [
      'sign-up/email',
      'sign-in/email',
      'sign-in/social',
      'update-user',
      'callback/../sign-up/email',
      'callback/oidc',
    ])
      expect((await admin.post(`/api/auth/${path}`, body)).status, path).toBe(404);
    expect(await db.user.count()).toBe(1);
  });
});

describe('a member', () => {
  test('has a new role at once, and on removal loses sessions, tokens and links', async () => {
    const [admin, bo] = [await member('admin'), await member('approver')];
    const token = site.visitor({ authorization: `Bearer ${await addToken(db, bo.user, ['scan'])}` });
    const link = await admin.call('team.resetPassword', { id: bo.id });
    await admin.call('team.setRole', { id: bo.id, role: 'viewer' });
    for (const visitor of [bo, token])
      await expect(visitor.call('catalogs.rescan', {})).rejects.toThrow(
        'needs the approver role, and yours is viewer',
      );

    await admin.call('team.remove', { id: bo.id });
    for (const visitor of [bo, token])
      await expect(visitor.call('catalogs.list')).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
    expect((await join(site.visitor(), link)).status).toBe(404);
    expect((await admin.call('team.log', {})).lines.slice(0, 2)).toMatchObject([
      { actor: 'admin (admin@example.com)', summary: 'Removed approver (approver@example.com)' },
      { summary: 'Changed the role of approver (approver@example.com) from approver to viewer' },
    ]);
  });

  test('who is the last admin stays one, even when two remove each other at once', async () => {
    const [ada, bo] = [await member('admin'), await member('admin', 'bo@example.com')];
    await Promise.allSettled([
      ada.call('team.remove', { id: bo.id }),
      bo.call('team.remove', { id: ada.id }),
    ]);
    const [{ id }, ...others] = await db.user.findMany();
    expect(others).toEqual([]);
    const last = id === ada.id ? ada : bo;
    await expect(last.call('team.remove', { id })).rejects.toThrow('is the only admin');
    await expect(last.call('team.setRole', { id, role: 'viewer' })).rejects.toThrow('is the only admin');
  });

  test('is signed out by signing out, by a new password elsewhere, and after a week', async () => {
    const ada = await member('viewer');
    const [laptop, copied] = [site.visitor(), site.visitor()];
    await laptop.signIn(ada.user.email);
    const change = (currentPassword) =>
      ada.post('/api/auth/password', { currentPassword, newPassword: `${PASSWORD}!` });
    expect((await change('a wrong guess')).body.error).toBe('That is not your password.');
    await change(PASSWORD);
    expect([await laptop.person(), await ada.person()]).toMatchObject([null, { id: ada.id }]);

    for (const pair of ada.cookies) copied.cookies.set(...pair);
    await ada.post('/api/auth/sign-out', {});
    expect(await copied.person()).toBeNull();

    expect((await ada.signIn(ada.user.email, `${PASSWORD}!`)).status).toBe(200);
    later(7 * DAY + 1000);
    expect(await ada.person()).toBeNull();
  });
});

describe('behind a TLS proxy', () => {
  const PUBLIC = 'https://lineament.example.com';
  const proxied = (address) =>
    site.visitor({
      host: 'lineament.example.com',
      origin: PUBLIC,
      'x-forwarded-for': `203.0.113.9, ${address}`,
    });
  beforeEach(async () => {
    site = await start(() => ({ LINEAMENT_PUBLIC_URL: `${PUBLIC}/` }));
    await addMember(db, { email: 'ada@example.com', role: 'admin', password: PASSWORD });
  });

  test('the cookie is secure, and the guard and links follow the public URL', async () => {
    const ada = proxied('192.0.2.1');
    const { headers, body } = await ada.signIn('ada@example.com');
    expect(body).toEqual({});
    expect(headers['set-cookie'][0]).toMatch(/^__Secure-lineament.*; HttpOnly; Secure; SameSite=Lax$/);
    expect((await ada.call('team.invite', { email: 'bo@example.com', role: 'viewer' })).url).toContain(
      `${PUBLIC}/join#`,
    );
    const statusWith = async (more, path = '/api/trpc/catalogs.list') =>
      (await ada.send(path, { headers: more })).status;
    for (const host of ['lineament.example.com:443', '127.0.0.1:4747'])
      expect(await statusWith({ host })).toBe(200);
    for (const foreign of [
      { host: 'example.com' },
      { host: 'lineament.example.com.example.org' },
      { origin: 'http://lineament.example.com' },
      { origin: site.url },
      { 'sec-fetch-site': 'same-site' },
    ])
      expect(await statusWith(foreign), JSON.stringify(foreign)).toBe(403);
    expect(await statusWith({ host: '10.0.0.7:4747' }, '/api/health')).toBe(200);
  });

  test('five wrong guesses stop that client alone, until time passes', async () => {
    const guesser = proxied('192.0.2.66');
    const answers = await Promise.all(
      [1, 2, 3, 4, 5, 6, 7].map((n) => guesser.signIn('Ada@example.com', `guess ${n}`)),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([400, 400, 400, 400, 400, 429, 429]);
    expect((await guesser.signIn('ada@example.com')).body.error).toBe(
      'Too many attempts. Try again in 15 minutes.',
    );
    expect((await guesser.signIn('nobody@example.com')).body.error).toBe(
      'The email or the password is wrong.',
    );
    expect((await proxied('192.0.2.1').signIn('ada@example.com')).status).toBe(200);
    later(15 * 60_000);
    expect((await guesser.signIn('ada@example.com')).status).toBe(200);
  });

  test('an admin who is locked out comes back by a link from the server', async () => {
    const [old, ada] = [proxied('192.0.2.2'), proxied('192.0.2.1')];
    await old.signIn('ada@example.com');
    await db.signInAttempts.updateMany({ data: { count: 30 } });
    expect((await ada.signIn('ada@example.com')).status).toBe(429);
    await join(ada, await issueAdminLink(site.services, 'ada@example.com'), { password: `${PASSWORD}!` });
    expect([await old.person(), await ada.person()]).toMatchObject([null, { name: 'ada', role: 'admin' }]);
    expect((await ada.signIn('ada@example.com')).status).toBe(400);
    expect((await ada.signIn('ada@example.com', `${PASSWORD}!`)).status).toBe(200);
  });
});

describe('through OIDC', () => {
  const BO = { sub: 'u-17', email: 'Bo@example.com', email_verified: true, name: 'Bo Li' };

  /** Follows the redirects to the provider and back, and says where they end and as whom. */
  async function signInAs(claims, next = '/team') {
    provider.claims = claims;
    const visitor = site.visitor();
    let location = (await visitor.post('/api/auth/oidc', { next })).body.url;
    while (location.startsWith(provider.url) || location.includes('/api/auth/callback'))
      location = new URL((await visitor.send(location)).headers.location, location).href;
    return { at: location.replace(site.url, ''), person: await visitor.person() };
  }
  const refused = (code) => ({ at: expect.stringContaining(`/sign-in?error=${code}`), person: null });

  test('only an invited and verified address joins, and no token of the provider is kept', async () => {
    site = await startWithProvider();
    expect(await signInAs(BO)).toEqual(refused('not_invited'));
    const admin = await member('admin');
    const link = await admin.call('team.invite', { email: 'bo@example.com', role: 'approver' });
    expect(await signInAs({ ...BO, email_verified: false })).toEqual(refused('email_not_verified'));
    expect(await signInAs({ ...BO, email_verified: undefined })).toEqual(refused('email_not_verified'));

    const { at, person } = await signInAs(BO);
    expect([at, person]).toMatchObject([
      '/team',
      { name: 'Bo Li', email: 'bo@example.com', role: 'approver' },
    ]);
    expect((await join(site.visitor(), link)).status).toBe(404);
    expect(await signInAs(BO, '//example.com')).toEqual({ at: '/', person });
    expect(await db.account.findMany({ where: { userId: person.id } })).toMatchObject([
      { accountId: `${provider.url} u-17`, accessToken: null, refreshToken: null, idToken: null },
    ]);

    await admin.call('team.remove', { id: person.id });
    expect(await signInAs(BO)).toEqual(refused('not_invited'));
  });

  test("a member's address signs in only where the provider vouches for it", async () => {
    site = await startWithProvider({ LINEAMENT_OIDC_TRUST_EMAILS: '1' });
    const { id } = await addMember(db, { email: 'bo@example.com', role: 'admin' });
    expect(await signInAs({ ...BO, email_verified: false })).toEqual(refused('account_not_linked'));
    expect((await signInAs({ ...BO, email_verified: undefined })).person).toMatchObject({ id });
    expect((await site.visitor().send('/api/auth/callback/oidc?code=a&state=b')).headers.location).toMatch(
      /\/sign-in\?error=/,
    );
  });

  test('a provider that is down at the start leaves passwords working, and is found later', async () => {
    site = await startWithProvider({}, true);
    const bo = await member('admin', 'bo@example.com');
    expect((await bo.post('/api/auth/oidc', {})).body.error).toMatch(/provider did not answer/);
    provider.isDown = false;
    expect((await signInAs(BO)).person).toMatchObject({ id: bo.id });
  });
});
