import { expect, test } from 'vitest';
import { startDueScans } from '@/server/automation/schedule/due-scans';
import { writeBlob } from '@/server/platform/blob-store';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { prune } from './prune';

const app = useServices();
const LONG_AGO = new Date('2020-01-01');

test('years of missed runs are made up by one scan, however many look at once', async () => {
  const { operations } = app.api;
  const { db } = app.services;
  const catalogId = await app.importCatalog(shop());
  const timing = { cron: '0 6 29 2 *', timeZone: 'Pacific/Chatham' };
  await operations.setSchedule({ catalogId, timing });
  const [nextRunAt] = (await operations.previewSchedule(timing)).runs;
  expect(await operations.schedule({ catalogId })).toEqual({ ...timing, nextRunAt, lastRun: null });

  await db.scanSchedule.update({ where: { catalogId }, data: { nextRunAt: LONG_AGO } });
  await Promise.all([1, 2, 3].map(() => startDueScans(app.services)));
  await app.waitForScan(catalogId);
  await startDueScans(app.services);
  expect(await db.scan.count({ where: { catalogId } })).toBe(2);
  expect(await operations.schedule({ catalogId })).toMatchObject({
    nextRunAt,
    lastRun: { status: 'succeeded' },
  });

  await operations.setSchedule({ catalogId, timing: null });
  expect(await operations.schedule({ catalogId })).toBeNull();
});

test('a scan whose job was never sent is run all the same', async () => {
  const catalogId = await app.importCatalog(shop());
  const { fileIds } = await app.services.db.scan.findFirst({ where: { catalogId } });
  const { id } = await app.services.db.scan.create({ data: { catalogId, fileIds, actor: 'tester' } });
  expect((await app.waitForScan(catalogId)).goodScan.id).toBe(id);
});

test('pruning drops stray snapshots and old summaries, and keeps what the console shows', async () => {
  const { db } = app.services;
  const catalogId = await app.importCatalog(shop({ isLabelled: true }));
  await app.rescan(catalogId, shop());
  await writeBlob(db, { name: 'snapshot', catalogId }, [Buffer.from('left by a killed scan')]);
  await db.scan.updateMany({ where: { catalogId }, data: { finishedAt: LONG_AGO } });
  const before = await app.api.findings.overview({ catalogId });
  await prune(app.services);

  const scans = await db.scan.findMany({ where: { catalogId }, orderBy: { id: 'asc' } });
  expect(scans.map(({ summary }) => summary !== null)).toEqual([false, true]);
  expect(await db.blob.count({ where: { catalogId } })).toBe(2);
  expect(await app.api.findings.overview({ catalogId })).toEqual(before);
  expect((await app.api.graph.search({ catalogId, text: 'email' })).total).toBe(2);
});
