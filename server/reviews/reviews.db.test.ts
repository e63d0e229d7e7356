import { expect, test } from 'vitest';
import { once } from '@/engine/base/collections';
import { eventually } from '@/test/eventually';
import { aspects, chart, job, table, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { followReviews, isOutdated } from './follow-reviews';

const app = useServices();

const orders = table('db.s.orders', 'id, total');
const scored = table('db.s.scores', 'score');
const step = (from) => job('nightly', 'score', { inputs: ['db.s.orders'], outputs: ['db.s.scores'], from });
const dropTotal = (catalogId) => ({
  catalogId,
  asset: urn('db.s.orders'),
  column: 'total',
  change: { kind: 'drop' },
});

async function confirmInventory(catalogId, more = []) {
  const platforms = [...(await app.api.reviews.inventory({ catalogId })), ...more];
  await app.api.policy.save({ catalogId, draft: { platforms }, version: 0 });
  await eventually(async () =>
    expect(await app.services.db.scan.count({ where: { catalogId, status: 'succeeded' } })).toBe(2),
  );
  await app.waitForScan(catalogId);
}

test('a held review becomes ready with the scan that closes its blind spot, and no sooner', async () => {
  const catalogId = await app.importCatalog([orders, scored, step({})]);
  await confirmInventory(catalogId);
  const id = await app.api.reviews.save(dropTotal(catalogId));
  const saved = () => app.api.reviews.get({ catalogId, id });
  expect(await saved()).toMatchObject({
    status: 'held',
    verdict: 'cannot-tell',
    title: 'Dropping orders.total',
    actor: 'tester',
  });

  await app.rescan(catalogId);
  expect(await saved()).toMatchObject({ status: 'held', isOutdated: false });

  await app.rescan(catalogId, [orders, scored, step({ score: 'db.s.orders/total' })]);
  expect(await saved()).toMatchObject({ status: 'ready', verdict: 'breaking' });
  const trail = await app.services.db.auditEntry.findMany({
    where: { catalogId, action: 'reviewed' },
    orderBy: { id: 'asc' },
  });
  expect(trail.map(({ actor }) => actor)).toEqual(['tester', 'Lineament']);
});

test('a ready review is held again by a new dark platform, and when its acceptance expires', async () => {
  const catalogId = await app.importCatalog([orders]);
  const id = await app.api.reviews.save(dropTotal(catalogId));
  const status = async () => (await app.api.reviews.get({ catalogId, id })).status;
  const edit = async (draft) => {
    const { policy, version } = await app.api.policy.get({ catalogId });
    await app.api.policy.save({ catalogId, draft: { ...policy, ...draft }, version });
  };
  const platforms = [{ name: 'snowflake', connected: true }];

  await edit({ platforms });
  expect(await status()).toBe('ready');
  await edit({ platforms: [...platforms, { name: 'tableau', connected: false }] });
  expect(await status()).toBe('held');
  await edit({ acceptedBlindSpots: [{ platform: 'tableau', reason: 'Retired', until: '2999-01-01' }] });
  expect(await status()).toBe('ready');

  const row = await app.services.db.review.findUnique({ where: { id } });
  const { policy } = await app.api.policy.get({ catalogId });
  const basis = { scanId: row.scanId, policyVersion: row.policyVersion, policy };
  expect(
    ['2998-01-01', '3000-01-01'].map((day) => isOutdated(row, { ...basis, now: Date.parse(day) })),
  ).toEqual([false, true]);

  const trail = await app.services.db.auditEntry.findMany({
    where: { catalogId, action: 'reviewed' },
    orderBy: { id: 'asc' },
  });
  expect(trail.map(({ summary }) => summary.match(/Held a|is ready|on hold again\. Tableau/)[0])).toEqual([
    'Held a',
    'is ready',
    'on hold again. Tableau',
    'is ready',
  ]);
});

test('a judgement by an earlier policy that lands first is not the answer', async () => {
  const catalogId = await app.importCatalog([orders]);
  const id = await app.api.reviews.save(dropTotal(catalogId));
  const { db, graph } = app.services;
  const held = await db.review.findUnique({ where: { id }, omit: { view: true } });
  await confirmInventory(catalogId, []);

  const { status, policyVersion } = held;
  const landFirst = once(async () =>
    db.review.update({ where: { id }, data: { status, policyVersion, judgedAt: new Date() } }),
  );
  const ask = async (...question) => {
    if (question[1] === 'review') await landFirst();
    return graph.ask(...question);
  };
  const [{ row }] = await followReviews({ ...app.services, graph: { ask } }, catalogId, [held]);
  expect([held.status, row.status]).toEqual(['held', 'ready']);
});

test('a saved review keeps its answer after the column has gone, and is private to its catalog', async () => {
  const catalogId = await app.importCatalog([orders, chart('tile', ['db.s.orders/total'])]);
  await confirmInventory(catalogId, [{ name: 'tableau', connected: false }]);
  const { graph } = await app.api.reviews.preview(dropTotal(catalogId));
  expect(graph.cards.map(({ name, effect, isDark }) => [name, effect, isDark])).toEqual([
    ['orders', undefined, undefined],
    ['tile', 'hard-break', undefined],
    ['Tableau', undefined, true],
  ]);
  const id = await app.api.reviews.save(dropTotal(catalogId));

  await app.rescan(catalogId, [table('db.s.orders', 'id')]);
  await expect(app.api.reviews.preview(dropTotal(catalogId))).rejects.toMatchObject({
    code: 'NOT_FOUND',
    message: expect.stringContaining('has no column "total"'),
  });
  expect(await app.api.reviews.get({ catalogId, id })).toMatchObject({
    status: 'made',
    verdict: 'breaking',
    isOutdated: true,
    view: { graph: JSON.parse(JSON.stringify(graph)) },
  });
  await expect(app.api.reviews.get({ catalogId: 'other', id })).rejects.toThrow('no such review');

  expect((await app.api.reviews.list({ catalogId })).reviews).toMatchObject([{ status: 'made' }]);

  await app.rescan(catalogId, [orders]);
  expect(await app.api.reviews.get({ catalogId, id })).toMatchObject({ status: 'held', isOutdated: false });

  await app.api.reviews.remove({ catalogId, id });
  expect((await app.api.reviews.list({ catalogId })).reviews).toEqual([]);
});

test('a malformed record is a blind spot of the stored snapshot', async () => {
  const damaged = aspects(urn('db.s.scores'), { upstreamLineage: { upstreams: [1] } });
  const catalogId = await app.importCatalog([orders, scored, damaged]);
  await confirmInventory(catalogId);
  const id = await app.api.reviews.save(dropTotal(catalogId));
  expect(await app.api.reviews.get({ catalogId, id })).toMatchObject({
    status: 'held',
    view: { review: { coverage: { blindSpots: [{ kind: 'malformed-record', asset: urn('db.s.scores') }] } } },
  });
});
