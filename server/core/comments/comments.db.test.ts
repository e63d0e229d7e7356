import { beforeAll, expect, test } from 'vitest';
import { urn } from '@/test/records';
import { apiAs, useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { addMember } from '@/test/team';

const app = useServices();
const [team, as, subjects] = [{}, {}, {}];
let catalogId = null;

beforeAll(async () => {
  for (const [name, role] of Object.entries({
    root: 'admin',
    ann: 'approver',
    out: 'approver',
    vi: 'viewer',
  })) {
    team[name] = await addMember(app.services.db, { email: `${name}@example.com`, role });
    as[name] = apiAs(app, team[name]);
  }
  catalogId = await app.importCatalog(shop());
  await as.root.catalogs.setAccess({ catalogId, memberIds: [team.ann.id, team.vi.id] });
  const change = { asset: urn('dw.marts.mailing'), column: 'contact', change: { kind: 'drop' } };
  subjects.review = await as.ann.reviews.save({ catalogId, ...change });
  subjects.finding = (await app.findings(catalogId))[0].id;
});

const on = (kind) => ({ catalogId, on: { kind, id: subjects[kind] } });

test.each(['finding', 'review'])(
  'a comment on a %s is kept as written, and mentions only who can see it',
  async (kind) => {
    const text = '@ann and @out: <b>is</b> `this` =SUM(1)?\n\n  Indented';
    await as.vi.comments.add({ ...on(kind), text });
    await app.rescan(catalogId);
    expect(await as.ann.comments.list(on(kind))).toMatchObject([
      { text, actor: 'vi (vi@example.com)', mentions: [{ name: 'ann' }], mayRemove: false },
    ]);
    expect((await as.ann.comments.mentions())[0]).toMatchObject({ ...on(kind), comment: { text } });
    expect(await as.out.comments.mentions()).toEqual([]);
  },
);

test('the picker offers only who can see the catalog, and no other catalog reaches its comments', async () => {
  expect((await as.vi.comments.people({ catalogId })).map(({ name }) => name)).toEqual(['ann', 'root', 'vi']);
  await expect(as.out.comments.list(on('finding'))).rejects.toThrow('no such catalog');
  const other = await app.importCatalog(shop());
  expect(await as.out.comments.list({ ...on('finding'), catalogId: other })).toEqual([]);
  await expect(as.out.comments.list({ ...on('review'), catalogId: other })).rejects.toThrow('no such review');
});

test('an empty or an endless comment is refused', async () => {
  await expect(as.vi.comments.add({ ...on('finding'), text: ' \n' })).rejects.toThrow('Write a comment');
  await expect(as.vi.comments.add({ ...on('finding'), text: 'a'.repeat(5001) })).rejects.toThrow('5,000');
});

test('its author or an admin removes a comment, and its text is then nowhere', async () => {
  for (const remover of [as.vi, as.root]) {
    await as.vi.comments.add({ ...on('finding'), text: '@ann the password is hunter2' });
    const [{ id }] = await as.vi.comments.list(on('finding'));
    await expect(as.ann.comments.remove({ catalogId, id })).rejects.toThrow('Only its author or an admin');
    await remover.comments.remove({ catalogId, id });
    expect((await as.ann.comments.list(on('finding')))[0]).toMatchObject({ id, text: '', isRemoved: true });
  }
  const trail = await app.services.db.auditEntry.findMany({ where: { action: 'commented' } });
  expect(trail).toHaveLength(6);
  expect(JSON.stringify([trail, await as.ann.comments.mentions()])).not.toContain('hunter2');
});

test('mentions go with the right to see their catalog', async () => {
  await as.root.catalogs.setAccess({ catalogId, memberIds: [] });
  expect(await as.ann.comments.mentions()).toEqual([]);
});
