import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROLES } from '@/engine/base/permissions';
import { startHttpConsole } from '@/test/http-console';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { addMember, PASSWORD } from '@/test/team';

const harness = useServices();
const [as, users] = [{}, {}];
let site = null;

beforeAll(async () => {
  site = await startHttpConsole(harness.services);
  for (const role of ROLES) {
    users[role] = await addMember(harness.services.db, {
      email: `${role}@example.com`,
      role,
      password: PASSWORD,
    });
    as[role] = site.visitor();
    await as[role].signIn(users[role].email);
  }
});
afterAll(() => site.stop());

test('findings are assigned singly or in bulk, through scans, until their assignee leaves', async () => {
  const own = await harness.importCatalog(shop());
  const ids = (await harness.findings(own)).map((finding) => finding.id);
  const leaver = await addMember(harness.services.db, { email: 'cy@example.com', role: 'approver' });
  const assign = (some, assigneeId) =>
    as.approver.call('findings.assign', { catalogId: own, ids: some, assigneeId });
  const heldBy = async (user) =>
    (await harness.findings(own, { assignee: user.id })).map((finding) => finding.id);

  expect([await assign(ids, leaver.id), await assign(ids, leaver.id)]).toEqual([ids.length, 0]);
  await assign([ids[0]], users.admin.id);
  await expect(assign(ids, 'local')).rejects.toThrow('not on the team');
  await harness.rescan(own, shop({ extraColumn: 'phone' }));
  expect([await heldBy(users.admin), (await heldBy(leaver)).sort()]).toEqual([[ids[0]], ids.slice(1).sort()]);

  await as.admin.call('team.remove', leaver);
  const { assigneeId, history } = await as.viewer.call('findings.get', { catalogId: own, id: ids[1] });
  expect([assigneeId, history.filter(({ kind }) => kind.endsWith('assigned'))]).toMatchObject([
    null,
    [
      {
        kind: 'unassigned',
        actor: 'admin (admin@example.com)',
        note: 'cy (cy@example.com) was removed from the team',
      },
      { kind: 'assigned', actor: 'approver (approver@example.com)', note: 'To cy (cy@example.com)' },
    ],
  ]);
  const { lines } = await as.viewer.call('audit.list', { catalogId: own, search: 'assigned' });
  expect(lines).toHaveLength(ids.length * 2);
});
