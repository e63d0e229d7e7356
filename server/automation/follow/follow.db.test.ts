import { afterEach, expect, onTestFinished, test } from 'vitest';
import { prune } from '@/server/jobs/prune';
import { ticked } from '@/test/approving';
import { eventually } from '@/test/eventually';
import { followStandIn, plain, quickTiming } from '@/test/following';
import { startReceiver } from '@/test/receiver';
import { aspects, changedAt, chart, table, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { startStandIn, TOKEN } from '@/test/stand-in';

const feedTiming = quickTiming();
const app = useServices({ feedTiming });
afterEach(() => Object.assign(feedTiming, quickTiming()));

const OWNED = { owners: ['ann'] };
const orders = (columns) => table('dw.orders', columns, OWNED);
const ESTATE = [
  orders('id, total'),
  table('dw.report', 'total', { ...OWNED, from: { total: 'dw.orders/total' } }),
];
const isPoll = (url) => url.includes('/events/poll');
const isScroll = (url) => url.includes('/scroll');
const detectorsOf = async (catalog) =>
  (await catalog.findings({ status: ['open'] })).map(({ detector }) => detector).sort();
const trailOf = async ({ catalogId }) =>
  (await app.api.audit.list({ catalogId })).lines
    .reverse()
    .map(({ action, actor }) => `${action} by ${actor}`);

async function expectFresh(catalog) {
  await catalog.caughtUp();
  expect((await catalog.snapshot()).entities).toEqual((await catalog.freshReading()).entities);
}

test.each(['gms', 'frontend'])(
  'a change is found and announced for three requests at most, through %s',
  async (front) => {
    const receiver = await startReceiver();
    onTestFinished(receiver.stop);
    const catalog = await followStandIn(app, ESTATE, { front });
    const { catalogId, standIn } = catalog;
    await app.api.operations.addWebhook({
      catalogId,
      kind: 'webhook',
      url: receiver.url,
      leastSeverity: 'low',
    });
    await eventually(() => expect(standIn.requests.some((url) => url.includes('offsetId'))).toBe(true));
    expect([(await catalog.scans()).length, (await catalog.view()).feed]).toEqual([1, { state: 'live' }]);

    standIn.requests.length = 0;
    catalog.ingest(orders('id, email'));
    await eventually(() => expect(receiver.requests).toHaveLength(1));
    expect(receiver.requests[0].body.findings.map(({ detector }) => detector)).toEqual(
      expect.arrayContaining(['schema-drift', 'pii-regression']),
    );
    expect(standIn.requests.filter((url) => !isPoll(url)).length).toBeLessThanOrEqual(3);
    expect(standIn.requests.filter(isScroll)).toEqual([]);
  },
);

test('a drift outlives the scans that follow it, and those leave no trace', async () => {
  const catalog = await followStandIn(app, ESTATE);
  const { catalogId } = catalog;
  const { db } = app.services;
  catalog.ingest(orders('id'));
  await catalog.caughtUp();
  for (const description of ['One', 'Two', 'Three']) {
    catalog.ingest(aspects(urn('dw.report'), { datasetProperties: { description } }));
    await catalog.caughtUp();
  }
  expect(await detectorsOf(catalog)).toContain('schema-drift');
  expect(await trailOf(catalog)).toEqual(['scanned by tester', 'scanned by the change feed']);
  const { trend, appeared } = await app.api.findings.overview({ catalogId });
  expect(appeared.count).toBeGreaterThan(0);
  // One point for the first scan, and one for each day since.
  const scans = await catalog.scans();
  expect(trend).toHaveLength(1 + new Set(scans.slice(1).map((scan) => scan.finishedAt.getUTCDate())).size);

  feedTiming.clockEvery = Infinity;
  await db.scan.updateMany({ where: { catalogId }, data: { finishedAt: new Date('2026-01-01T12:00Z') } });
  await prune(app.services);
  expect((await catalog.scans()).map(({ id }) => id)).toEqual([0, 1, 4].map((at) => scans[at].id));
});

test('an ingestion is scanned once it has ended, while an edit gets through', async () => {
  const catalog = await followStandIn(app, [ESTATE, table('dw.other', 'id', OWNED)]);
  const { feed } = catalog.standIn;
  feed.startRun('nightly');
  // Halfway, a table has no owner and reads one that does not exist.
  catalog.ingest(table('dw.new', 'id', { from: { id: 'dw.source/id' } }));
  await eventually(async () => expect((await catalog.row()).waiting).toBe(1));
  expect(await catalog.scans()).toHaveLength(1);
  catalog.standIn.put(urn('dw.other'), 'schemaMetadata', {
    fields: [{ fieldPath: 'id' }, { fieldPath: 'email' }],
  });
  await eventually(async () => expect(await detectorsOf(catalog)).toEqual(['pii-regression']));

  catalog.ingest(table('dw.source', 'id', OWNED), table('dw.new', null, OWNED));
  feed.endRun();
  await expectFresh(catalog);
  expect((await catalog.findings()).map(({ detector }) => detector)).toEqual(['pii-regression']);
  expect(await catalog.scans()).toHaveLength(3);
});

test('a failed scan does not move the cursor, is entered once, and is made up for', async () => {
  const catalog = await followStandIn(app, ESTATE);
  const { standIn } = catalog;
  const { versioned } = (await catalog.row()).position;
  standIn.sabotage = ({ name }) => (name === 'batchGet' ? 403 : undefined);
  catalog.ingest(orders('id'));
  await eventually(async () => expect((await catalog.scans()).length).toBeGreaterThan(3));
  expect((await catalog.row()).position.versioned).toBe(versioned);
  expect(await trailOf(catalog)).toEqual(['scanned by tester', 'scan-failed by the change feed']);
  standIn.sabotage = null;
  await expectFresh(catalog);
});

test('without the privilege it says so, and follows once it is granted', async () => {
  const catalog = await followStandIn(app, ESTATE, { isGranted: false });
  const { catalogId, standIn } = catalog;
  expect((await catalog.view()).feed).toEqual({
    state: 'unavailable',
    problem: expect.stringContaining('Get Metadata Change Log Events'),
  });
  catalog.ingest(orders('id'));
  await app.api.operations.setSchedule({ catalogId, timing: { cron: '0 6 29 2 *', timeZone: 'UTC' } });
  await app.services.db.scanSchedule.update({ where: { catalogId }, data: { nextRunAt: new Date(0) } });
  await eventually(async () => expect(await detectorsOf(catalog)).toContain('schema-drift'));

  catalog.ingest(orders('id, total'));
  standIn.feed.isGranted = true;
  await app.api.operations.setFollowing({ catalogId, isOn: true });
  await expectFresh(catalog);

  standIn.feed.isDisabled = true;
  await eventually(async () => expect((await catalog.view()).feed.problem).toContain('EVENTS_API_ENABLED'));
});

test('busy consumers are shown, and waited out', async () => {
  const catalog = await followStandIn(app, ESTATE);
  const { feed } = catalog.standIn;
  feed.busy += 5;
  await eventually(async () =>
    expect((await catalog.view()).feed).toMatchObject({
      state: 'interrupted',
      problem: expect.stringContaining('too many readers'),
    }),
  );
  catalog.ingest(orders('id'));
  feed.busy -= 5;
  await expectFresh(catalog);
  await eventually(async () => expect((await catalog.view()).feed).toEqual({ state: 'live' }));
});

test('switched off it lets go, and switched on it reads on from where it was', async () => {
  const catalog = await followStandIn(app, ESTATE);
  const { catalogId, standIn } = catalog;
  const followerOf = async () =>
    (await app.services.db.catalog.findUnique({ where: { id: catalogId } })).followerId;
  await eventually(async () => expect(await followerOf()).toBe(app.services.processId));
  await app.api.operations.setFollowing({ catalogId, isOn: false });
  await eventually(async () => expect(await followerOf()).toBeNull());
  expect((await catalog.view()).feed).toEqual({ state: 'off' });

  standIn.requests.length = 0;
  catalog.ingest(orders('id'));
  await app.api.operations.setFollowing({ catalogId, isOn: true });
  await catalog.caughtUp();
  expect(standIn.requests.filter(isScroll)).toEqual([]);
  expect(await detectorsOf(catalog)).toContain('schema-drift');
});

test('a cursor is dropped when the address changes, even if it changes back', async () => {
  const catalog = await followStandIn(app, ESTATE);
  const { catalogId, standIn } = catalog;
  const other = await startStandIn(plain([table('dw.elsewhere', 'id')]));
  onTestFinished(other.stop);
  const moveTo = ({ url }) => app.api.catalogs.update({ catalogId, name: 'Live', url, token: TOKEN });
  await moveTo(other);
  await app.rescan(catalogId);
  await moveTo(standIn);
  await expectFresh(catalog);
});

test('a cursor that DataHub cannot read leads to a whole scan', async () => {
  const catalog = await followStandIn(app, ESTATE);
  await app.services.stop();
  catalog.ingest(orders('id'));
  catalog.standIn.intercept = (request) => {
    if (!request.url.includes('offsetId')) return false;
    request.url = request.url.replace('offsetId=', 'offsetId=x');
    catalog.standIn.intercept = null;
  };
  catalog.standIn.requests.length = 0;
  await app.start();
  await catalog.caughtUp();
  expect(catalog.standIn.requests.some(isScroll)).toBe(true);
  expect(await detectorsOf(catalog)).toContain('schema-drift');
});

test('a new table that a whole scan misses, as the index trails, is read again', async () => {
  const catalog = await followStandIn(app, ESTATE);
  const { catalogId, standIn } = catalog;
  standIn.delays.index = Date.now() / 2;
  standIn.put(urn('dw.new'), 'status', { removed: false });
  await catalog.caughtUp();
  await app.api.catalogs.rescan({ catalogId });
  await eventually(async () => {
    expect((await catalog.scans()).map(({ isLive, status }) => `${isLive} ${status}`).slice(-2)).toEqual([
      'false succeeded',
      'true succeeded',
    ]);
  });
  expect((await catalog.snapshot()).entities.has(urn('dw.new'))).toBe(true);
});

test('the clock alone has the catalog judged again, with no request, and a day has it read again', async () => {
  const catalog = await followStandIn(app, ESTATE);
  const { catalogId, standIn } = catalog;
  const { db } = app.services;
  await eventually(() => expect(standIn.requests.some((url) => url.includes('offsetId'))).toBe(true));
  const { takenAt } = await catalog.snapshot();
  const scanned = (amount) =>
    eventually(async () =>
      expect((await catalog.scans()).filter(({ status }) => status === 'succeeded')).toHaveLength(amount),
    );
  standIn.requests.length = 0;
  await db.scan.updateMany({ where: { catalogId }, data: { finishedAt: new Date(0) } });
  await scanned(2);
  expect((await catalog.snapshot()).takenAt).toBeGreaterThan(takenAt);
  expect(standIn.requests.filter((url) => !isPoll(url))).toEqual([]);

  await db.changeFeed.update({ where: { catalogId }, data: { readWholeAt: new Date(0) } });
  await scanned(3);
  expect(standIn.requests.some(isScroll)).toBe(true);
});

test('timeseries are followed, and no cell value of a profile is kept', async () => {
  const catalog = await followStandIn(app, ESTATE);
  const fieldProfiles = [{ fieldPath: 'id', sampleValues: ['zoë@example.com'], min: 'zoë@example.com' }];
  const profile = { datasetProfile: { timestampMillis: Date.now(), rowCount: 1, fieldProfiles } };
  catalog.ingest(aspects(urn('dw.orders'), changedAt(Date.now() - 1000)), aspects(urn('dw.report'), profile));
  await expectFresh(catalog);
  const { entities } = await catalog.snapshot();
  expect(entities.get(urn('dw.orders')).operation).toBeDefined();
  const kept = [
    [...entities],
    await catalog.row(),
    await catalog.scans(),
    await catalog.findings(),
    app.logged,
  ];
  expect(JSON.stringify(kept)).not.toContain('@example.com');
});

test('our own writes come back without setting off more of them', async () => {
  const catalog = await followStandIn(app, shop());
  const { catalogId, standIn } = catalog;
  const { policy, version } = await app.api.policy.get({ catalogId });
  const writeBack = { ...policy.writeBack, recordScans: true, storePolicy: true };
  await app.api.policy.save({ catalogId, version, draft: { ...policy, writeBack } });
  await catalog.caughtUp();
  const [{ id }] = await catalog.findings({ detector: ['pii-regression'] });
  await app.api.approvals.approve({
    catalogId,
    items: [ticked(await app.api.approvals.preview({ catalogId, id }))],
  });
  await expectFresh(catalog);
  expect(await app.services.db.approval.findFirst({ where: { catalogId, findingId: id } })).toMatchObject({
    verdict: 'verified',
  });
  const asked = (await catalog.scans()).filter(({ isLive }) => !isLive);
  const recorded = [...standIn.entities.keys()].filter((one) => one.includes('dataProcessInstance'));
  expect(recorded.length).toBeLessThanOrEqual(asked.length);
});

test('a fix is verified by reading only what was written', async () => {
  const catalog = await followStandIn(app, [...ESTATE, table('dw.people', 'email', OWNED)]);
  const { catalogId, standIn } = catalog;
  const urls = [];
  standIn.intercept = ({ url }) => void urls.push(url);
  const [{ id }] = await catalog.findings({ detector: ['pii-regression'] });
  const items = [ticked(await app.api.approvals.preview({ catalogId, id }))];
  await app.api.approvals.approve({ catalogId, items });
  await eventually(async () =>
    expect(await app.services.db.approval.findFirst({ where: { catalogId } })).toMatchObject({
      verdict: 'verified',
    }),
  );
  expect([urls.some((url) => url.includes('batchGet')), urls.filter(isScroll)]).toEqual([true, []]);
  await expectFresh(catalog);
});

test('a held review resumes by itself', async () => {
  const catalog = await followStandIn(app, ESTATE);
  const { catalogId } = catalog;
  const { policy, version } = await app.api.policy.get({ catalogId });
  const platforms = [
    { name: 'snowflake', connected: true },
    { name: 'looker', connected: true, hostsConsumers: true, expectedAssets: 1 },
  ];
  await app.api.policy.save({ catalogId, version, draft: { ...policy, platforms } });
  await catalog.caughtUp();
  await app.api.reviews.save({ catalogId, asset: urn('dw.orders'), column: 'id', change: { kind: 'drop' } });
  const statusOf = async () => (await app.services.db.review.findFirst({ where: { catalogId } })).status;
  expect(await statusOf()).toBe('held');
  catalog.ingest(chart('Totals', ['dw.report/total'], OWNED));
  await eventually(async () => expect(await statusOf()).toBe('ready'));
});
