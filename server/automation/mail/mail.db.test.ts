import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '@/engine/base/duration';
import { readOffer } from '@/server/auth/join';
import { LOGIN } from '@/test/mail-server';
import { useOutbox } from '@/test/outbox';
import { table } from '@/test/records';
import { useServices } from '@/test/services';
import { queueDueDigests } from './digest';

const CONSOLE = 'https://lineament.example';
const app = useServices({ publicUrl: CONSOLE });
const outbox = useOutbox(app);
const { team, as, flush, subjects } = outbox;

/** A table with one finding, for each name and its owner. */
const estate = (owners) =>
  Object.entries(owners).map(([name, owner]) =>
    table(`dw.crm.customers_${name}`, `email, own_${name}`, {
      owners: [owner.includes('@') ? owner : `${owner}@example.com`],
    }),
  );
const idsIn = async (catalogId) => (await app.findings(catalogId)).map(({ id }) => id);
const sent = async () => (await app.api.mail.sent()).map(({ status, error }) => error ?? status);

describe('the mail server', () => {
  test('keeps its password sealed, and for no other server', async () => {
    const { settings } = outbox.smtp;
    await as.root.mail.setServer({ settings: { ...settings, from: 'alerts@example.com' } });
    expect(await as.root.mail.test({ to: 'root@example.com' })).toEqual({ error: null });
    expect(await flush()).toMatchObject([{ from: { address: 'alerts@example.com' } }]);

    const { db } = app.services;
    const visible = [await as.root.mail.server(), await as.root.team.log({}), await db.mailServer.findMany()];
    expect(JSON.stringify(visible)).not.toContain(LOGIN.password);
    for (const changes of [
      { host: 'localhost' },
      { security: 'none' },
      { user: 'other' },
      { certificate: '' },
    ])
      await expect(as.root.mail.setServer({ settings: { ...settings, ...changes } })).rejects.toThrow(
        'Give the password',
      );
    await db.mailServer.updateMany({ data: { settings: { ...settings, security: 'none' } } });
    expect((await as.root.mail.test({ to: 'root@example.com' })).error).toContain('cannot be decrypted');
    expect(outbox.smtp.logins).toHaveLength(1);
  });

  test('loses nothing to a wrong password, and sends what waited once it is put right', async () => {
    const { settings } = outbox.smtp;
    await as.root.mail.setServer({ settings, password: 'wrong' });
    for (const name of 'abcdefghijkl')
      await as.root.team.invite({ email: `${name}@example.com`, role: 'viewer' });
    expect(await flush()).toEqual([]);
    // A try for each message could lock the account.
    expect(outbox.smtp.logins.length).toBeLessThan(12);
    const waiting = await app.services.db.delivery.findMany({ orderBy: { recipient: 'asc' } });
    expect(waiting.map(({ status }) => status)).toEqual(Array(12).fill('pending'));
    await as.root.mail.setServer({ settings, password: LOGIN.password });
    expect((await flush()).map(({ messageId }) => messageId)).toEqual(
      waiting.map(({ id }) => `<${id}@example.com>`),
    );
  });
});

describe('an invitation', () => {
  test('carries a link that works, which the database never holds in the clear', async () => {
    const { db } = app.services;
    outbox.smtp.refusals.push(550);
    const { url, isMailQueued } = await as.root.team.invite({ email: 'cy@example.com', role: 'approver' });
    const secret = new URL(url).hash.slice(1);
    expect(await flush()).toEqual([]);
    expect(JSON.stringify(await db.delivery.findMany())).not.toContain(secret);
    const [failed] = await as.root.mail.sent();
    expect([isMailQueued, failed]).toMatchObject([
      true,
      { status: 'failed', error: expect.stringContaining('550') },
    ]);

    await as.root.mail.retry({ id: failed.id });
    const [mail] = await flush();
    expect(mail).toMatchObject({ recipients: ['cy@example.com'], subject: 'root invited you to Lineament' });
    expect(mail.html).toContain(`href="${url}"`);
    expect(await readOffer(db, mail.text.match(/join#(\S+)/)[1])).toMatchObject({ role: 'approver' });
    expect(await db.delivery.findMany()).toMatchObject([{ status: 'delivered', sealedLink: null }]);
  });

  test('is not sent once it is replaced, nor queued without a mail server', async () => {
    const invite = () => as.root.team.invite({ email: 'cy@example.com', role: 'viewer' });
    await invite();
    const { url } = await invite();
    expect(await flush()).toMatchObject([{ text: expect.stringContaining(url) }]);
    await as.root.mail.removeServer({});
    expect([(await invite()).isMailQueued, await sent()]).toEqual([
      false,
      ['delivered', expect.stringContaining('replaced')],
    ]);
  });
});

describe('assignments and mentions', () => {
  test('a scan that assigns 200 findings sends one message', async () => {
    const many = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`t${n}`, 'ann']));
    const catalogId = await app.importCatalog(estate({ ...many, b: 'bo' }));
    const [ann, bo, ...others] = await flush();
    expect([ann.subject, bo.subject, others]).toEqual([
      '[Test] You have 200 findings to look at',
      expect.stringMatching(/^\[Test\] Assigned to you: .*customers_b/),
      [],
    ]);
    expect(ann.text.split(`${CONSOLE}/c/${catalogId}/findings/`)).toHaveLength(11);
    expect(ann.text).toContain('And 190 more.');
    await app.rescan(catalogId);
    expect(await flush()).toEqual([]);
  });

  test('those made one by one arrive together, less those taken back, and nobody is told of their own', async () => {
    const catalogId = await app.importCatalog(estate({ a: 'out', b: 'out', c: 'out', d: 'out' }));
    const [a, b, c, d] = await idsIn(catalogId);
    for (const [id, to] of [
      [a, 'ann'],
      [b, 'ann'],
      [c, 'ann'],
      [d, 'bo'],
      [c, 'root'],
      [d, 'root'],
    ])
      await as.root.findings.assign({ catalogId, ids: [id], assigneeId: team[to].id });
    expect(await subjects()).toEqual(['ann: [Test] root assigned you 2 findings']);
    expect(await sent()).toEqual([expect.stringContaining('handed on'), 'delivered']);
  });

  test.each(['bo', 'root'])(
    '%s is told why findings were handed on, apart from those given by hand',
    async (heir) => {
      const catalogId = await app.importCatalog(estate({ a: heir, b: 'out' }));
      const all = await app.findings(catalogId);
      const [a, b] = ['a', 'b'].map(
        (name) => all.find(({ title }) => title.includes(`customers_${name}`)).id,
      );
      await as.root.findings.assign({ catalogId, ids: [a], assigneeId: team.ann.id });
      await flush();
      await as.root.team.remove({ id: team.ann.id });
      await as[heir === 'bo' ? 'root' : 'bo'].findings.assign({
        catalogId,
        ids: [b],
        assigneeId: team[heir].id,
      });
      const texts = (await flush()).map(({ text }) => text);
      expect(texts).toHaveLength(2);
      const handedOn = texts.find((text) => text.includes('customers_a'));
      expect(handedOn).toContain(
        'ann (ann@example.com) was removed from the team, so their findings were handed on.',
      );
      expect(handedOn).not.toMatch(/assigned you|customers_b/);
    },
  );

  test('a comment stays text, and whoever has lost the catalog or switched mail off by then gets none', async () => {
    const catalogId = await app.importCatalog(estate({ a: 'out' }));
    const [id] = await idsIn(catalogId);
    await app.services.db.catalog.updateMany({ data: { name: 'A\r\nBcc: eve@example.com <b>' } });
    const comment = (text) => as.root.comments.add({ catalogId, on: { kind: 'finding', id }, text });
    await comment('@ann@example.com <img src=x> & co\n-- \nBcc: eve@example.com');
    const [mail, ...others] = await flush();
    expect([mail.recipients, mail.bcc, others]).toEqual([['ann@example.com'], undefined, []]);
    expect(mail.subject).toMatch(/^\[A Bcc: eve@example.com <b>\] root mentioned you: /);
    expect(mail.text).toContain('<img src=x> & co\n> -- \n> Bcc: eve@example.com');
    expect(mail.html).toContain('&lt;img src=x&gt; &amp; co<br>-- <br>');
    expect(mail.html).not.toMatch(/<img|<b>/);

    await comment('@ann@example.com @bo@example.com');
    await as.root.catalogs.setAccess({ catalogId, memberIds: [team.bo.id] });
    await as.bo.mail.mute({ muted: ['mentions'] });
    await comment('@bo@example.com');
    expect(await flush()).toEqual([]);
    expect((await sent()).sort()).toEqual([
      'They have switched this kind of email off.',
      'They may not see this catalog.',
      'delivered',
    ]);
  });
});

const noon = new Date((Math.floor(Date.now() / DAY) + 2) * DAY + 12 * HOUR);
const setDue = (name, dueAt) =>
  app.services.db.finding.updateMany({
    where: { asset: { contains: `customers_${name},` } },
    data: { dueAt },
  });

/** Three workers find the digest due at once. */
async function queueDigests(at = noon) {
  await as.root.mail.setDigest({ timing: { cron: '0 8 * * *', timeZone: 'UTC' } });
  await app.services.db.mailServer.updateMany({ data: { nextDigestAt: at } });
  await Promise.all([1, 2, 3].map(() => queueDueDigests(app.services, at)));
}

test('each person gets one digest a day, of all their catalogs, and none when nothing is due', async () => {
  await app.importCatalog(estate({ a: 'ann', b: 'ann', c: 'bo' }));
  const catalogId = await app.importCatalog(estate({ d: 'ann' }));
  await flush();
  const far = new Date(noon.getTime() + 30 * DAY);
  for (const [name, dueAt] of Object.entries({ a: new Date(0), b: far, c: far, d: noon }))
    await setDue(name, dueAt);
  await queueDigests();
  expect(await subjects()).toEqual(['ann: 1 finding is overdue, and 1 due soon']);
  await queueDigests(new Date(noon.getTime() + HOUR));
  expect(await subjects()).toEqual([]);

  await queueDigests(new Date(noon.getTime() + DAY));
  await queueDigests(new Date(noon.getTime() + 2 * DAY));
  // Behind the console's back, so that she still holds the finding.
  await app.services.db.catalog.update({ where: { id: catalogId }, data: { isLimited: true } });
  expect(await subjects()).toEqual(['ann: 1 finding is overdue']);
  await as.ann.mail.mute({ muted: ['digest'] });
  await queueDigests(new Date(noon.getTime() + 3 * DAY));
  expect(await subjects()).toEqual([]);
});

test('admins hear of the overdue findings that have no assignee, and nobody else does', async () => {
  const catalogId = await app.importCatalog(estate({ a: 'out', b: 'out', c: 'out', d: 'ann', e: 'root' }));
  await flush();
  for (const name of 'abd') await setDue(name, new Date(0));
  await setDue('c', noon);
  await setDue('e', null);
  await queueDigests();
  const [ann, root, ...others] = await flush();
  expect([ann.subject, root.subject, others]).toEqual([
    '1 finding is overdue',
    '2 overdue findings have no assignee',
    [],
  ]);
  expect(ann.text).not.toContain('nobody');
  const line = `* 2 findings in Test\n  ${CONSOLE}/c/${catalogId}/inbox?assignee=%28none%29&due=overdue`;
  expect(root.text).toContain(line);
  expect(await app.findings(catalogId, { assignee: '(none)', due: 'overdue' })).toHaveLength(2);

  await setDue('d', null);
  await setDue('e', new Date(0));
  await queueDigests(new Date(noon.getTime() + DAY));
  expect(await flush()).toMatchObject([
    { subject: '1 finding is overdue', text: expect.stringContaining(line) },
  ]);
});

test('an owner with no account gets their own findings, once that is on, and none from a limited catalog', async () => {
  await as.root.mail.mute({ muted: ['digest'] });
  const owners = { a: 'olga' };
  const catalogId = await app.importCatalog(estate(owners));
  const add = (more) => app.rescan(catalogId, estate(Object.assign(owners, more)));
  await setDue('a', new Date(0));
  await queueDigests();
  expect(await subjects()).toEqual([]);

  await as.root.mail.setOwners({
    catalogId,
    terms: { domains: ['Example.com'], excluded: ['quit@example.com'] },
  });
  await add({ b: 'olga', c: 'piet', d: 'eve@example.com.example.org', e: 'quit', f: 'ann' });
  const mails = await flush();
  expect(
    mails.map(({ recipients, text }) => [...recipients, ...new Set(text.match(/customers_\w/g))]),
  ).toEqual([
    ['ann@example.com', 'customers_f'],
    ['olga@example.com', 'customers_b'],
    ['piet@example.com', 'customers_c'],
  ]);
  expect(mails[1].text).toContain('What to do: ');
  expect(mails[1].html).not.toContain('href');
  for (const name of 'bcf') await setDue(name, null);
  await queueDigests();
  expect(await subjects()).toEqual(['olga: 1 finding is overdue']);

  await add({ g: 'olga' });
  await queueDigests(new Date(noon.getTime() + DAY));
  await as.root.catalogs.setAccess({ catalogId, memberIds: [] });
  expect(await subjects()).toEqual([]);
  expect((await sent()).slice(0, 2)).toEqual(Array(2).fill(expect.stringContaining('are not written to')));
  await expect(as.root.mail.setOwners({ catalogId, terms: { domains: ['example.com'] } })).rejects.toThrow(
    'is limited',
  );
});

test('a digest lists what is due soon by its date', async () => {
  await app.importCatalog(estate({ a: 'ann', b: 'ann', c: 'ann' }));
  await flush();
  for (const [day, names] of ['bca', 'acb'].entries()) {
    for (const [place, name] of [...names].entries())
      await setDue(name, new Date(noon.getTime() + place * DAY));
    await queueDigests(new Date(noon.getTime() + day * DAY));
    const [{ text }] = await flush();
    expect([...new Set(text.match(/(?<=customers_)\w/g))].join('')).toBe(names);
  }
});

test('somebody who is removed hears nothing more, as a destination or as an owner', async () => {
  const open = await app.importCatalog(estate({ a: 'ann' }));
  const limited = await app.importCatalog(estate({ b: 'olga' }));
  await flush();
  await as.root.mail.setOwners({ catalogId: open, terms: { domains: ['example.com'] } });
  await as.root.catalogs.setAccess({ catalogId: limited, memberIds: [] });
  for (const url of ['Ann@example.com', 'desk@example.com'])
    await as.root.operations.addWebhook({ catalogId: limited, kind: 'email', url, leastSeverity: 'low' });

  await as.root.team.remove({ id: team.ann.id });
  await app.rescan(open, estate({ a: 'ann', c: 'ann', d: 'olga' }));
  await app.rescan(limited, estate({ b: 'olga', e: 'olga' }));
  await setDue('a', new Date(0));
  await queueDigests();
  expect((await flush()).flatMap(({ recipients }) => recipients)).toEqual([
    'desk@example.com',
    'olga@example.com',
    'root@example.com',
  ]);
  const entries = await app.services.db.auditEntry.findMany({
    where: { reason: 'They were removed from the team.' },
    orderBy: { id: 'asc' },
  });
  expect(entries).toMatchObject([
    { catalogId: limited, summary: 'Stopped notifying ann@example.com' },
    { catalogId: open, summary: 'Left ann@example.com out of the email to owners with no account' },
  ]);
});
