import { expect, onTestFinished, test } from 'vitest';
import { DAY, formatDay } from '@/engine/base/duration';
import { DETECTORS } from '@/engine/detectors';
import { startDueScans } from '@/server/automation/schedule/due-scans';
import { eventually } from '@/test/eventually';
import { useOutbox } from '@/test/outbox';
import { startReceiver } from '@/test/receiver';
import { aspects, table } from '@/test/records';
import { useServices } from '@/test/services';
import { alertLapses } from './lapses';

const app = useServices({ publicUrl: 'https://lineament.example' });
const { team, as, flush, subjects } = useOutbox(app);

const customers = (name, owner, domain) =>
  table(`dw.crm.customers_${name}`, `email, own_${name}`, {
    owners: [owner],
    domains: { domains: [`urn:li:domain:${domain}`] },
  });
const ESTATE = [
  customers('a', 'crm', 'Sales'),
  customers('b', 'people', 'HR'),
  aspects('urn:li:domain:Payroll', {
    domainProperties: { name: 'Payroll', parentDomain: 'urn:li:domain:HR' },
  }),
];

const addAddress = (catalogId, name, interests = {}) =>
  app.api.operations.addWebhook({
    catalogId,
    kind: 'email',
    url: `${name}@example.com`,
    leastSeverity: 'low',
    ...interests,
  });

async function listen(catalogId, kind) {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  await app.api.operations.addWebhook({ catalogId, kind, url: receiver.url, leastSeverity: 'low' });
  return receiver.requests;
}

test('a destination gets only the findings of its owners, domains and detectors', async () => {
  const catalogId = await app.importCatalog(ESTATE);
  const [{ detector }] = await app.findings(catalogId);
  await addAddress(catalogId, 'all');
  await addAddress(catalogId, 'crm', { owners: ['crm'], detectors: [detector] });
  await addAddress(catalogId, 'hr', { domains: ['HR', 'Legal'] });
  await addAddress(catalogId, 'neither', { owners: ['crm'], domains: ['HR'] });
  await addAddress(catalogId, 'other', { detectors: [DETECTORS.find(({ name }) => name !== detector).name] });
  await addAddress(catalogId, 'bo');
  await app.rescan(catalogId, [
    ...ESTATE,
    customers('c', 'crm', 'Sales'),
    customers('d', 'people', 'Payroll'),
  ]);
  await as.root.catalogs.setAccess({ catalogId, memberIds: [] });
  expect(
    (await flush()).map(({ recipients, text }) => [
      ...recipients,
      ...new Set(text.match(/customers_\w/g).sort()),
    ]),
  ).toEqual([
    ['all@example.com', 'customers_c', 'customers_d'],
    ['crm@example.com', 'customers_c'],
    ['hr@example.com', 'customers_d'],
  ]);
  expect((await app.api.operations.webhooks({ catalogId })).at(-1).deliveries).toMatchObject([
    { status: 'skipped', error: 'They may not see this catalog.' },
  ]);
  await expect(addAddress(catalogId, 'ALL')).rejects.toThrow('notified already');
  await expect(addAddress(catalogId, 'a@example.com, b')).rejects.toThrow('not an email address');
  await expect(addAddress(catalogId, 'x', { detectors: ['typo'] })).rejects.toThrow();
});

test('a failed scheduled scan tells the admins and the destinations once, until a scan has succeeded', async () => {
  const { db } = app.services;
  const catalogId = await app.importCatalog(ESTATE);
  const [hook, slack] = [await listen(catalogId, 'webhook'), await listen(catalogId, 'slack')];
  await addAddress(catalogId, 'crm', { owners: ['crm'] });
  await addAddress(catalogId, 'quiet', { hasAlerts: false });
  await app.api.operations.setSchedule({ catalogId, timing: { cron: '0 0 29 2 *', timeZone: 'UTC' } });
  async function runSchedule() {
    const before = await db.scan.count();
    await db.scanSchedule.updateMany({ data: { nextRunAt: new Date(0) } });
    await startDueScans(app.services);
    await eventually(async () => expect(await db.scan.count()).toBe(before + 1));
    return (await app.waitForScan(catalogId)).latestScan;
  }
  const spoil = async () => {
    const id = await app.upload('not an export');
    await db.blob.update({ where: { id }, data: { catalogId } });
    await db.scan.updateMany({ where: { catalogId }, data: { fileIds: [id] } });
  };

  await spoil();
  await app.rescan(catalogId);
  expect(await subjects()).toEqual([]);
  const { id: scanId, error } = await runSchedule();
  await runSchedule();
  const told = ['crm: [Test] The scheduled scan failed', 'root: [Test] The scheduled scan failed'];
  expect(await subjects()).toEqual(told);
  expect(hook).toMatchObject([{ body: { type: 'scan-failed', scanId, error, findings: [] } }]);
  expect(slack).toMatchObject([{ body: { text: 'Lineament: The scheduled scan failed' } }]);

  await app.rescan(catalogId, ESTATE);
  await spoil();
  await runSchedule();
  expect(await subjects()).toEqual(told);
});

test('each exception that is about to lapse is told once, to those whom it concerns', async () => {
  const catalogId = await app.importCatalog(ESTATE);
  const now = Date.now();
  const day = (days) => formatDay(now + days * DAY);
  const tick = async (days) => {
    await Promise.all([1, 2].map(() => alertLapses(app.services, now + days * DAY)));
    return subjects();
  };
  const [{ id, detector }] = await app.findings(catalogId, { owner: ['crm'] });
  await as.bo.findings.assign({ catalogId, ids: [id], assigneeId: team.bo.id });
  const dismiss = (days) =>
    as.ann.findings.dismiss({
      catalogId,
      ids: [id],
      reason: 'Soon',
      until: new Date(now + days * DAY).toISOString(),
    });
  await dismiss(4);
  const { policy, version } = await app.api.policy.get({ catalogId });
  const reason = 'Agreed';
  const draft = {
    ...policy,
    exceptions: [{ action: 'suppress', detector, asset: 'customers_b', reason, until: day(20) }],
    acceptedBlindSpots: [{ platform: 'tableau', reason, until: day(20) }],
    acceptedBreaks: [
      { asset: 'orders', reason, until: day(20), by: 'Ann <ann@example.com>' },
      { asset: 'forever', reason },
    ],
    dismissals: [
      { id: 'gone', reason, until: day(20) },
      { id: 'past', reason, until: day(-1) },
    ],
  };
  await app.api.policy.save({ catalogId, version, draft });
  await eventually(async () =>
    expect(await app.findings(catalogId, { status: ['dismissed'] })).toHaveLength(2),
  );
  const hook = await listen(catalogId, 'webhook');
  await addAddress(catalogId, 'hr', { domains: ['HR'] });

  const one = (name) => `${name}: [Test] 1 exception is about to lapse`;
  expect(await tick(0)).toEqual([]);
  expect(await tick(3)).toEqual([one('ann'), one('bo')]);
  expect(await tick(3.5)).toEqual([]);
  expect(await tick(12)).toEqual([]);
  await as.ann.findings.reopen({ catalogId, ids: [id] });
  await as.bo.mail.mute({ muted: ['alerts'] });
  await dismiss(19);
  expect(await tick(13)).toEqual([
    'ann: [Test] 2 exceptions are about to lapse',
    one('hr'),
    'root: [Test] 3 exceptions are about to lapse',
  ]);
  expect(await tick(14)).toEqual([]);
  expect(hook.map(({ body }) => body.lapses.map(({ kind }) => kind))).toEqual([
    ['dismissal'],
    ['dismissal', 'exception', 'dismissal', 'accepted-blind-spot', 'accepted-break'],
  ]);
});
