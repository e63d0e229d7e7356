import { expect, test } from 'vitest';
import { DAY, formatDay } from '@/engine/base/duration';
import { daysUntil, endOfDay } from '@/engine/findings/due-dates';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { table } from '@/test/records';
import { useServices } from '@/test/services';

const app = useServices();
const estate = (size, columns = 'email') =>
  Array.from({ length: size }, (_, at) =>
    table(`dw.crm.customers_${at}`, `${columns}, own_${at}`, { owners: ['ann'] }),
  );
const dayIn = (days) => formatDay(endOfDay(Date.now(), days).getTime());

async function start(size) {
  const catalogId = await app.importCatalog(estate(size));
  const sorted = async () => (await app.findings(catalogId)).sort((a, b) => a.title.localeCompare(b.title));
  const findings = await sorted();
  return {
    catalogId,
    ids: findings.map(({ id }) => id),
    limit: DEFAULT_POLICY.dueDates[findings[0].severity],
    days: async () => (await sorted()).map(({ dueAt }) => dueAt && daysUntil(Date.parse(dueAt), Date.now())),
    update: (id, data) => app.services.db.finding.updateMany({ where: { catalogId, id }, data }),
  };
}

test('a first scan has grace, and an edit of the policy moves no date until somebody asks', async () => {
  const { catalogId, ids, limit, days } = await start(2);
  await app.rescan(catalogId, estate(3));
  expect(await days()).toEqual([limit + 30, limit + 30, limit]);

  const { policy, version } = await app.api.policy.get({ catalogId });
  const dueDates = { critical: 3, high: 3, medium: 3, low: 3 };
  await app.api.policy.save({ catalogId, version, draft: { ...policy, dueDates } });
  await app.rescan(catalogId, estate(4));
  await app.api.findings.reschedule({ catalogId, ids: [ids[0]], day: null, reason: 'New policy' });
  expect(await days()).toEqual([3, limit + 30, limit, 3]);
});

test('a date moves with a reason, which the history and the trail keep', async () => {
  const { catalogId, ids, days } = await start(2);
  await app.api.findings.accept({ catalogId, ids: [ids[1]] });
  const move = (day, reason = 'Waits for the vendor') =>
    app.api.findings.reschedule({ catalogId, ids, day, reason });
  expect([await move(dayIn(9)), await move(dayIn(9))]).toEqual([1, 0]);
  await expect(move(dayIn(-1))).rejects.toThrow('in the past');
  await expect(move('9999-01-01')).rejects.toThrow('five years');
  await expect(move('2030-02-30')).rejects.toThrow('Give a date');
  await expect(move(dayIn(5), ' ')).rejects.toThrow('Give a reason');
  await app.rescan(catalogId);
  expect(await days()).toEqual([9, null]);

  const { history, dueAt } = await app.api.findings.get({ catalogId, id: ids[0] });
  expect(history[0]).toMatchObject({ kind: 'rescheduled', note: 'Waits for the vendor', dueAt });
  expect((await app.api.audit.list({ catalogId, search: 'vendor' })).lines).toMatchObject([
    { action: 'rescheduled', summary: expect.stringContaining(`(due ${dayIn(9)})`) },
  ]);
  expect(await app.api.findings.csv({ catalogId })).toContain(`,${dayIn(9)}`);
});

test('a decision stops the clock, and taking it back forgives nothing', async () => {
  const { catalogId, ids, limit, days, update } = await start(3);
  for (const id of ids) await update(id, { dueAt: endOfDay(Date.now(), -4) });
  await app.api.findings.accept({ catalogId, ids: ids.slice(0, 2) });
  await app.api.findings.dismiss({ catalogId, ids: ids.slice(1), reason: 'Known' });
  await app.rescan(catalogId);
  expect(await days()).toEqual([null, null, null]);

  await app.api.findings.reopen({ catalogId, ids: ids.slice(0, 2) });
  await update(ids[2], { dismissedUntil: new Date(endOfDay(Date.now(), -1).getTime() + 1) });
  expect(await days()).toEqual([-4, null, -4]);
  await app.api.findings.reopen({ catalogId, ids });
  expect(await days()).toEqual([-4, -4, -4]);

  await app.rescan(catalogId, estate(3, 'email #PII'));
  expect(await days()).toEqual([null, null, null]);
  await app.rescan(catalogId, estate(3));
  expect(await days()).toEqual([limit, limit, limit]);
});

test('the clock runs from the day that a dismissal ran out, and a report knows before anybody looks', async () => {
  const { catalogId, ids, days, update } = await start(1);
  await update(ids[0], { dueAt: endOfDay(Date.now(), 3) });
  await app.api.findings.dismiss({ catalogId, ids, reason: 'Known' });
  await update(ids[0], { dismissedUntil: new Date(Date.now() - 10 * DAY) });
  const late = await app.api.report.list({ catalogId, since: '2000-01-01', choice: { list: 'overdue' } });
  expect(late.findings).toMatchObject([{ id: ids[0], dueAt: endOfDay(Date.now(), -7).toISOString() }]);
  expect(await days()).toEqual([-7]);
});

test('a finding from before due dates gets one from the next scan, with grace', async () => {
  const { catalogId, ids, limit, days, update } = await start(1);
  await update(ids[0], { dueAt: null, firstSeenAt: new Date(0) });
  await app.rescan(catalogId);
  await app.rescan(catalogId);
  expect(await days()).toEqual([limit + 30]);
  const { history } = await app.api.findings.get({ catalogId, id: ids[0] });
  expect(history.map(({ kind }) => kind)).toEqual(['rescheduled', 'opened']);
});

test('the tally counts what is overdue as the findings themselves do', async () => {
  const { catalogId, ids, update } = await start(5);
  for (const [at, days] of [-9, -1, 0, 7, 8].entries())
    await update(ids[at], { dueAt: endOfDay(Date.now(), days) });
  for (const search of ['', 'customers']) {
    const { due } = await app.api.findings.facets({ catalogId, search, due: 'overdue' });
    expect(due.map(({ value, count }) => `${count} ${value}`)).toEqual(['2 overdue', '2 soon']);
    const { items, total } = await app.api.findings.list({ catalogId, search, due: 'overdue' });
    expect([total, items.map(({ id }) => id).sort()]).toEqual([2, ids.slice(0, 2).sort()]);
  }
  expect(await app.api.findings.workloads({ catalogId })).toEqual([
    { assigneeId: null, open: 5, overdue: 2, soon: 2 },
  ]);
});
