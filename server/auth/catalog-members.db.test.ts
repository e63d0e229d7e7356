import { afterAll, beforeAll, expect, test } from 'vitest';
import { visibleTo, whoMaySee } from '@/server/core/catalogs/catalog-access';
import { startHttpConsole } from '@/test/http-console';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { addMember, addToken } from '@/test/team';

const harness = useServices();
let [db, api, site, catalogId, ada, bo, cy] = [];

const bearerOf = async (user) =>
  site.visitor({ authorization: `Bearer ${await addToken(db, user, ['read', 'policy'])}` });
const changesOf = async (id) =>
  (await api.audit.list({ catalogId: id })).lines
    .filter(({ action }) => action === 'access')
    .map(({ summary }) => summary)
    .reverse();

/** By name. Both sides of the rule must give the same people. */
async function seeing(id) {
  const names = (await whoMaySee(db, id)).map(({ name }) => name);
  for (const user of await db.user.findMany())
    expect(await db.catalog.count({ where: { id, ...visibleTo(user) } })).toBe(
      Number(names.includes(user.name)),
    );
  return names;
}

beforeAll(async () => {
  [db, api] = [harness.services.db, harness.api];
  catalogId = await harness.importCatalog(shop());
  await expect(api.catalogs.setAccess({ catalogId, memberIds: [] })).rejects.toThrow('has no sign-in');
  ada = await addMember(db, { email: 'ada@example.com', role: 'admin' });
  bo = await addMember(db, { email: 'bo@example.com', role: 'approver' });
  cy = await addMember(db, { email: 'cy@example.com', role: 'viewer' });
  site = await startHttpConsole(harness.services);
});
afterAll(() => site.stop());

test('a change of members holds at once, for tokens too, and is in the trail', async () => {
  const token = await bearerOf(cy);
  const limitTo = async (memberIds) => {
    await api.catalogs.setAccess({ catalogId, memberIds });
    return [await seeing(catalogId), (await token.send(`/api/catalogs/${catalogId}/policy`)).status];
  };
  expect(await limitTo([bo.id, bo.id])).toEqual([['ada', 'bo'], 404]);
  await expect(limitTo([cy.id, 'stranger'])).rejects.toThrow('Nothing was changed');
  expect(await limitTo([cy.id])).toEqual([['ada', 'cy'], 200]);
  expect(await limitTo([cy.id])).toEqual([['ada', 'cy'], 200]);
  expect(await limitTo(null)).toEqual([['ada', 'bo', 'cy'], 200]);
  expect(await changesOf(catalogId)).toEqual([
    'Limited the catalog to admins and chosen members',
    'Added bo (bo@example.com) to its members',
    'Added cy (cy@example.com) to its members',
    'Removed bo (bo@example.com) from its members',
    'Opened the catalog to the whole team',
  ]);
});

test('whoever loses access, by a change of members or of role, loses their findings there and nowhere else', async () => {
  const di = await addMember(db, { email: 'di@example.com', role: 'admin' });
  const other = await harness.importCatalog(shop());
  const [first, second] = await harness.findings(catalogId);
  for (const id of [catalogId, other]) {
    await api.findings.assign({ catalogId: id, ids: [first.id], assigneeId: bo.id });
    await api.findings.assign({ catalogId: id, ids: [second.id], assigneeId: di.id });
  }
  const heldBy = async ({ id }) =>
    (await db.finding.findMany({ where: { assigneeId: id } })).map((finding) => finding.catalogId);

  await api.catalogs.setAccess({ catalogId, memberIds: [] });
  expect([await heldBy(bo), (await heldBy(di)).length]).toEqual([[other], 2]);
  await api.team.setRole({ id: di.id, role: 'approver' });
  expect(await heldBy(di)).toEqual([other]);
  await expect(api.findings.assign({ catalogId, ids: [first.id], assigneeId: bo.id })).rejects.toThrow();
});

test('a catalog can be limited from its start, and stays so when its last member leaves', async () => {
  const uploadIds = [await harness.upload(shop())];
  const id = await api.catalogs.import({ name: 'HR', uploadIds, isLimited: true });
  expect(await seeing(id)).toEqual(['ada']);
  await harness.waitForScan(id);
  expect(await changesOf(id)).toEqual(['Limited the catalog to admins and chosen members']);

  await api.catalogs.setAccess({ catalogId: id, memberIds: [cy.id] });
  await api.team.remove(cy);
  expect(await seeing(id)).toEqual(['ada']);
});

test("an admin's token downloads a catalog's trail, but not that of the team or of a removed catalog", async () => {
  const token = await bearerOf(ada);
  const download = (id, search = '') => token.send(`/api/catalogs/${id}/audit${search}`);
  expect((await download(catalogId)).body).toEqual(
    JSON.parse(await api.audit.export({ catalogId, format: 'json' })),
  );
  expect(await download(catalogId, '?format=csv&search=opened')).toMatchObject({
    headers: { 'content-disposition': `attachment; filename="audit-${catalogId}-filtered.csv"` },
    body: expect.stringContaining('Opened the catalog'),
  });
  expect((await download(catalogId, '?format=pdf')).status).toBe(400);
  await api.catalogs.remove({ catalogId });
  expect([(await download(catalogId)).status, (await download('team')).status]).toEqual([403, 403]);
});
