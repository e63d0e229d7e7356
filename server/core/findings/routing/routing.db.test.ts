import { beforeEach, expect, test } from 'vitest';
import { NO_VALUE } from '@/engine/findings/inbox';
import { aspects, table, user } from '@/test/records';
import { apiAs, useServices } from '@/test/services';
import { addMember } from '@/test/team';

const app = useServices();
const GROUP = 'urn:li:corpGroup:data';
const team = {};

beforeEach(async () => {
  const { db } = app.services;
  await db.user.deleteMany();
  for (const [name, role] of Object.entries({ root: 'admin', ann: 'approver', bo: 'approver', vi: 'viewer' }))
    team[name] = await addMember(db, { email: `${name}@example.com`, role });
});

/** A table with one finding, for each name and its owners. */
const estate = (owners, columns = 'email') => [
  ...Object.entries(owners).map(([name, ids]) =>
    table(`dw.crm.customers_${name}`, `${columns}, own_${name}`, {
      owners: ids.map((id) => (id === GROUP ? id : `${id}@example.com`)),
    }),
  ),
  aspects(user('bo@example.com'), { nativeGroupMembership: { nativeGroups: [GROUP] } }),
];
const nameOf = ({ asset }) => asset.name.replace('customers_', '');
const idOf = async (catalogId, name) =>
  (await app.findings(catalogId)).find((one) => nameOf(one) === name).id;
const lastEvent = async (catalogId, name) =>
  (await app.api.findings.get({ catalogId, id: await idOf(catalogId, name) })).history[0];

async function holders(catalogId) {
  const names = new Map(Object.entries(team).map(([name, { id }]) => [id, name]));
  const findings = await app.findings(catalogId);
  return Object.fromEntries(
    findings.map((one) => [nameOf(one), names.get(one.assigneeId) ?? one.assigneeId]),
  );
}

async function setRouting(catalogId, routing) {
  const { policy, version } = await app.api.policy.get({ catalogId });
  await app.api.policy.save({ catalogId, version, draft: { ...policy, routing } });
}

test('a new finding goes to an owner who can act, and says why', async () => {
  const catalogId = await app.importCatalog(estate({ a: ['ann'], b: [GROUP], c: ['vi'], d: ['out', 'bo'] }));
  expect(await holders(catalogId)).toEqual({ a: 'ann', b: 'bo', c: null, d: 'bo' });
  expect(await lastEvent(catalogId, 'b')).toMatchObject({
    kind: 'opened',
    note: 'Routed to bo (bo@example.com), as a member of data, which is owner of Snowflake customers_b.',
  });
  const id = await idOf(catalogId, 'd');
  const { ownerEmails } = await app.services.db.finding.findFirst({ where: { catalogId, id } });
  expect(ownerEmails).toEqual(['out@example.com', 'bo@example.com']);
  expect((await app.findings(catalogId, { assignee: NO_VALUE })).map(nameOf)).toEqual(['c']);
});

test("a person's choice outlasts new owners, a worsening, a return and routing by hand", async () => {
  const owners = { a: ['ann'], b: ['ann'], c: ['out'], d: ['ann'] };
  const catalogId = await app.importCatalog(estate(owners));
  await app.api.findings.assign({ catalogId, ids: [await idOf(catalogId, 'a')], assigneeId: team.root.id });
  await app.api.findings.assign({ catalogId, ids: [await idOf(catalogId, 'b')], assigneeId: null });

  const moved = { a: ['bo'], b: ['bo'], c: ['bo'], d: ['bo'] };
  await app.rescan(catalogId, estate(moved));
  expect(await holders(catalogId)).toEqual({ a: 'root', b: null, c: null, d: 'ann' });
  await app.rescan(catalogId, estate(moved, 'email #PII'));
  await app.rescan(catalogId, estate(moved));
  await app.rescan(catalogId, estate(moved, 'email, phone'));
  expect(await app.api.findings.route({ catalogId })).toBe(0);
  expect(await holders(catalogId)).toEqual({ a: 'root', b: null, c: 'bo', d: 'ann' });
});

test('findings that have nobody are routed on request, as the preview says', async () => {
  const catalogId = await app.importCatalog(
    estate({ a: ['new'], b: ['ann'], c: ['out'], d: ['x'], e: ['new'] }),
  );
  const { db } = app.services;
  team.new = await addMember(db, { email: 'new@example.com', role: 'approver' });
  await app.api.findings.assign({ catalogId, ids: [await idOf(catalogId, 'b')], assigneeId: null });
  await db.$executeRaw`UPDATE "Finding" SET root = NULL WHERE "catalogId" = ${catalogId} AND asset LIKE '%customers_e%'`;
  expect(await app.api.findings.previewRouting({ catalogId })).toMatchObject({
    members: [{ id: team.new.id, count: 1 }],
    ...{ unmatched: 2, handPicked: 1, unscanned: 1 },
  });

  await setRouting(catalogId, { rules: [{ owner: 'x@example.com', to: 'bo@example.com' }] });
  expect(await app.api.findings.route({ catalogId })).toBe(2);
  expect(await holders(catalogId)).toEqual({ a: 'new', b: null, c: null, d: 'bo', e: null });
  const { lines } = await app.api.audit.list({ catalogId, search: 'Routed to bo' });
  expect(lines).toMatchObject([{ action: 'assigned', reason: expect.stringContaining("the policy's rule") }]);
});

test("a rescan learns an owner's new address, and a group's new member", async () => {
  const { db } = app.services;
  const records = [
    table('dw.crm.customers_a', 'email, own_a', { owners: ['u1'] }),
    table('dw.crm.customers_b', 'email, own_b', { owners: [GROUP] }),
  ];
  const person = (email, groups) =>
    aspects(user('u1'), { corpUserInfo: { email }, groupMembership: { groups } });
  const catalogId = await app.importCatalog([...records, person('old@example.com', [])]);
  await app.rescan(catalogId, [...records, person('ann@example.com', [GROUP])]);
  await app.api.findings.route({ catalogId });
  expect(await holders(catalogId)).toEqual({ a: 'ann', b: 'ann' });
  expect(await db.finding.count({ where: { catalogId, ownerEmails: { has: 'ann@example.com' } } })).toBe(1);
});

test('nobody is given a finding by hand who could not act on it', async () => {
  const catalogId = await app.importCatalog(estate({ a: ['out'] }));
  await app.api.catalogs.setAccess({ catalogId, memberIds: [team.ann.id, team.vi.id] });
  const ids = [await idOf(catalogId, 'a')];
  const assign = ({ id }) => app.api.findings.assign({ catalogId, ids, assigneeId: id });
  await expect(assign(team.vi)).rejects.toThrow('vi is a viewer');
  await expect(assign(team.bo)).rejects.toThrow('bo cannot see this catalog');
  expect((await app.api.findings.assignees({ catalogId })).map(({ name }) => name)).toEqual(['ann', 'root']);
  await app.rescan(catalogId, estate({ a: ['out'], b: ['bo'] }));
  expect(await holders(catalogId)).toEqual({ a: null, b: null });
});

test.each([
  ['became a viewer', () => app.api.team.setRole({ id: team.ann.id, role: 'viewer' })],
  ['was removed from the team', () => app.api.team.remove({ id: team.ann.id })],
  [
    'can no longer see this catalog',
    (catalogId) => app.api.catalogs.setAccess({ catalogId, memberIds: [team.bo.id] }),
  ],
])('findings are handed on from somebody who %s', async (why, change) => {
  const catalogId = await app.importCatalog(estate({ a: ['ann', 'bo'], b: ['ann'], c: ['bo'] }));
  await change(catalogId);
  expect(await holders(catalogId)).toEqual({ a: 'bo', b: null, c: 'bo' });
  expect([(await lastEvent(catalogId, 'a')).note, (await lastEvent(catalogId, 'b')).note]).toEqual([
    `ann (ann@example.com) ${why}. Routed to bo (bo@example.com), as owner of Snowflake customers_a.`,
    `ann (ann@example.com) ${why}`,
  ]);
});

test('my findings span catalogs, the soonest first, and hold only what needs attention', async () => {
  const first = await app.importCatalog(estate({ a: ['ann'], b: ['bo'], c: ['ann'] }));
  const second = await app.importCatalog(estate({ d: ['ann'] }));
  await app.api.findings.accept({ catalogId: first, ids: [await idOf(first, 'c')] });
  const day = new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10);
  await app.api.findings.reschedule({
    catalogId: second,
    ids: [await idOf(second, 'd')],
    day,
    reason: 'Audit',
  });
  const ann = apiAs(app, team.ann);
  expect((await ann.findings.mine({})).items.map((one) => [one.catalogId, nameOf(one)])).toEqual([
    [second, 'd'],
    [first, 'a'],
  ]);
  expect(await ann.findings.myWorkload()).toEqual({ open: 2, overdue: 0, soon: 1 });
});

test('a rule that misspells its detector is refused, since it would never match', async () => {
  const catalogId = await app.importCatalog(estate({ a: ['ann'] }));
  const rules = ['pii-*', 'Schema drift', 'pii-regresion'].map((detector) => ({
    detector,
    to: 'bo@example.com',
  }));
  await expect(setRouting(catalogId, { rules })).rejects.toThrow(
    /^Routing, rule 3, detector: No detector is called "pii-regresion"\.$/,
  );
});
