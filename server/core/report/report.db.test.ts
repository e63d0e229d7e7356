import { expect, test } from 'vitest';
import { DAY } from '@/engine/base/duration';
import { requestScan } from '@/server/core/scans/request-scan';
import { prune } from '@/server/jobs/prune';
import { SYSTEM } from '@/server/platform/actors';
import { OWNED, people } from '@/test/faulty-records';
import { table } from '@/test/records';
import { useServices } from '@/test/services';
import { openCatalog } from '@/test/write-back';

const app = useServices();
const since = '2000-01-01';
const summaryOf = (catalogId, period) => app.api.report.summary({ catalogId, since, ...period });
const now = async (catalogId) => (await summaryOf(catalogId)).period.until;
const linesOf = async (catalogId, list, period) =>
  (await app.api.report.list({ catalogId, since, ...period, choice: { list } })).findings;
const customers = (columns = 'email', more = {}) => [
  ...people(),
  table('dw.crm.customers', columns, { ...OWNED, ...more }),
];

test('a finding whose table can no longer be read is not fixed', async () => {
  const catalogId = await app.importCatalog(customers());
  await app.rescan(catalogId, customers(null));
  expect(await summaryOf(catalogId)).toMatchObject({
    counts: { opened: 1, fixed: 0, open: 1, notRechecked: 1 },
    state: { uncheckedAssets: 1 },
  });
  await app.rescan(catalogId, customers('email #PII'));
  expect(await summaryOf(catalogId)).toMatchObject({
    counts: { opened: 1, fixed: 1, open: 0, notRechecked: 0 },
    teams: [{ team: 'Data Platform', fixed: 1 }],
    state: { personal: { columns: 1, labelled: 1 } },
  });
});

test('each point of the chart lists the findings that were open then', async () => {
  const { db } = app.services;
  const catalogId = await app.importCatalog(customers('id'));
  const day = (number) => new Date(Date.UTC(2020, 0, 1, 12) + number * DAY);
  const story = ['a open', 'b open', 'a resolved', 'b backlog', 'a regressed'];
  await db.auditEntry.createMany({
    data: story.map((event, number) => {
      const [id, state] = event.split(' ');
      const findings = [{ id, state, title: id, detector: 'pii-regression', severity: 'high' }];
      const receipt = { isBaseline: false, findings };
      return {
        catalogId,
        at: day(number),
        action: 'tracked',
        actor: 'tester',
        summary: event,
        policyVersion: 1,
        receipt,
      };
    }),
  });
  const period = { since: '2020-01-01', until: '2020-01-05', timeZone: 'Europe/Berlin' };
  const listed = [];
  for (const step of [0, 1, 2, 3, 4, 5]) {
    const { findings } = await app.api.report.list({ catalogId, ...period, choice: { list: 'open', step } });
    listed.push(findings.map(({ id }) => id).join(''));
  }
  expect(listed).toEqual(['a', 'ab', 'b', '', 'a', '']);
  expect((await summaryOf(catalogId, period)).steps.map(({ open }) => open)).toEqual([1, 2, 1, 0, 1]);
});

test('a finding that changes its id is not new', async () => {
  const catalogId = await app.importCatalog(customers());
  const [{ id }] = await app.findings(catalogId);
  await app.api.findings.dismiss({ catalogId, ids: [id], reason: 'Masked.' });
  await app.rescan(catalogId, [
    table('dw.raw.customers', 'email', OWNED),
    ...customers('email', { from: { email: 'dw.raw.customers/email' } }),
  ]);
  const [renamed] = await app.findings(catalogId, { detector: ['pii-regression'] });
  expect(renamed.id).not.toBe(id);
  expect(await linesOf(catalogId, 'opened')).toMatchObject([
    {
      id: renamed.id,
      countedIn: ['opened', 'dismissed', 'silenced'],
      decisions: { dismissed: { actor: 'tester', reason: 'Masked.' } },
    },
  ]);
});

test('a finding is listed under the title that it had at the end of the period', async () => {
  const unowned = (...names) => [
    table('dw.crm.owned', 'total', OWNED),
    ...names.map((name) => table(`dw.raw.${name}`, `${name}_total`)),
  ];
  const catalogId = await app.importCatalog([...people(), ...unowned('a', 'b')]);
  const until = await now(catalogId);
  await app.rescan(catalogId, [...people(), ...unowned('a', 'b', 'c')]);
  const titles = async (period) => (await linesOf(catalogId, 'open', period)).map(({ title }) => title);
  expect(await titles()).toEqual(['No owner for 3 datasets in Snowflake dw.raw']);
  expect(await titles({ until })).toEqual(['No owner for 2 datasets in Snowflake dw.raw']);
});

test('stale data that only grows older adds nothing to the trail', async () => {
  const catalogId = await app.importCatalog(customers());
  const { finding, auditEntry } = app.services.db;
  const retitle = (title) =>
    finding.updateMany({
      where: { catalogId },
      data: { detector: 'freshness-violation', headline: { title } },
    });
  await retitle('customers has not changed for 3 days');
  const before = await auditEntry.count({ where: { catalogId } });
  await retitle('customers has not changed for 4 days');
  expect(await auditEntry.count({ where: { catalogId } })).toBe(before);
});

test('a finding that another takes over is neither open nor fixed', async () => {
  const catalogId = await app.importCatalog(customers());
  await app.services.db.finding.deleteMany({ where: { catalogId } });
  expect(await linesOf(catalogId, 'opened')).toMatchObject([{ state: 'merged', countedIn: ['opened'] }]);
});

test('a scan that changes nothing adds only its own entry', async () => {
  const catalogId = await app.importCatalog([...customers(), table('dw.crm.unread')]);
  // A first scan has nothing to compare with, which is a gap of its own.
  await app.rescan(catalogId);
  const count = () => app.services.db.auditEntry.count({ where: { catalogId } });
  const before = await count();
  // Another catalog's scan, so that the trail is read anew.
  await app.importCatalog(customers());
  await app.rescan(catalogId);
  expect(await count()).toBe(before + 1);
});

test('a past report keeps its rules, exceptions and scans through an edit and pruning', async () => {
  const catalog = await openCatalog(app, 'a local catalog', customers());
  const { catalogId } = catalog;
  const exception = {
    action: 'suppress',
    detector: 'pii-regression',
    asset: 'customers',
    reason: 'Synthetic.',
  };
  const rule = {
    name: 'No contact details in the CRM',
    data: ['user.contact'],
    never: [{ name: '*.crm.*' }],
  };
  await catalog.editPolicy({ rules: [rule] });
  const first = await now(catalogId);
  await catalog.editPolicy({ rules: [], exceptions: [exception] });
  await app.services.db.scan.updateMany({
    where: { catalogId },
    data: { isLive: true, finishedAt: new Date('2020-01-01') },
  });
  await prune(app.services);

  expect(await summaryOf(catalogId, { until: first })).toMatchObject({
    counts: { opened: 2, open: 2 },
    scans: { succeeded: 2 },
    state: { rules: [{ name: rule.name, state: 'broken' }], exceptions: [] },
  });
  expect(await summaryOf(catalogId, { since: first })).toMatchObject({
    counts: { opened: 0, fixed: 0, setAside: 2, open: 0 },
    state: { rules: [], exceptions: [exception] },
  });
});

test('a followed catalog that stays quiet has one scan a day', async () => {
  const catalogId = await app.importCatalog(customers());
  const period = { since: await now(catalogId) };
  await app.services.db.scan.updateMany({
    where: { catalogId },
    data: { finishedAt: new Date('2020-01-01') },
  });
  expect(await summaryOf(catalogId, period)).toMatchObject({ coverage: 'no-scan', counts: { open: 1 } });
  await requestScan({ ...app.services, actor: SYSTEM }, { catalogId, isLive: true });
  await app.waitForScan(catalogId);
  expect(await summaryOf(catalogId, period)).toMatchObject({ coverage: 'whole', scans: { succeeded: 1 } });
});

test('long lists come a page at a time', async () => {
  const tables = Array.from({ length: 230 }, (_, at) =>
    table(`dw.crm.customers_${at}x`, `email, own_${at}`, OWNED),
  );
  const catalogId = await app.importCatalog([...people(), ...tables]);
  const total = await app.api.findings.accept({ catalogId, ids: null });
  const ids = new Set();
  for (let cursor = 0; cursor !== null; ) {
    const page = await app.api.report.list({ catalogId, since, cursor, choice: { list: 'accepted' } });
    for (const { id } of page.findings) ids.add(id);
    cursor = page.nextCursor;
  }
  expect([total, ids.size]).toEqual([230, 230]);
});

test('a period that has not begun, or came before the first scan, has no figures', async () => {
  const catalogId = await app.importCatalog(customers());
  expect(await summaryOf(catalogId, { until: '2001-01-01' })).toMatchObject({ coverage: 'never-scanned' });
  expect(await summaryOf(catalogId, { since: '3000-01-01' })).toMatchObject({
    coverage: 'never-scanned',
    counts: { open: 0, overdue: 0 },
    state: null,
  });
});
