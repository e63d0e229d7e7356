import { expect, onTestFinished } from 'vitest';
import { FEED_TIMING } from '@/server/automation/follow/feed-timing';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { readSnapshot } from '@/server/core/scans/snapshot';
import { readBlob } from '@/server/platform/blob-store';
import { dataHubSource } from '@/server/sources/datahub/datahub-source';
import { readSources } from '@/server/sources/read-sources';
import { eventually } from './eventually';
import { startStandIn, TOKEN } from './stand-in';

const AT_ONCE = { least: 0, most: 0 };

/** Nothing waits, but for an ingestion that says that it is running. A test may change it while it runs. */
export const quickTiming = () => ({
  ...FEED_TIMING,
  ...{
    rest: 40,
    timeseriesEvery: 0,
    checkEvery: 0,
    quiet: 0,
    hardDeleteQuiet: 0,
    reportQuiet: 1,
    betweenGaps: 0,
  },
  ...{ bulkQuiet: AT_ONCE, pollRetry: { least: 10, most: 10 }, scanRetry: AT_ONCE },
});

export const plain = (records) => JSON.parse(JSON.stringify(records.flat(2)));

/** A stand-in that grants its feed, and a catalog that follows it. */
export async function followStandIn(app, records, options) {
  const standIn = await startStandIn(plain(records), options);
  standIn.feed.isGranted = options?.isGranted ?? true;
  const catalogId = await app.api.catalogs.connect({ name: 'Live', url: standIn.url, token: TOKEN });
  onTestFinished(async () => {
    await app.api.catalogs.remove({ catalogId });
    await standIn.stop();
  });

  async function endOf(topic) {
    const url = `${standIn.url}/openapi/v1/events/poll?topic=MetadataChangeLog_${topic}_v1&pollTimeoutSeconds=0`;
    return (await (await fetch(url, { headers: { authorization: `Bearer ${TOKEN}` } })).json()).offsetId;
  }

  const catalog = {
    catalogId,
    standIn,
    ingest: (...more) => standIn.ingest(plain(more)),
    view: async () => (await app.api.catalogs.list()).find(({ id }) => id === catalogId),
    row: () => app.services.db.changeFeed.findUnique({ where: { catalogId } }),
    scans: () => app.services.db.scan.findMany({ where: { catalogId }, orderBy: { id: 'asc' } }),
    findings: (filter) => app.findings(catalogId, filter),
    /** Waits until the saved position is the end of the feed, and nothing more is to follow. */
    caughtUp: () =>
      eventually(async () => {
        const { db, queue } = app.services;
        expect(app.services.isWriting()).toBe(false);
        const { changedAt, feed, scans, approvals } = await db.catalog.findUnique({
          where: { id: catalogId },
          include: {
            feed: { select: { position: true } },
            scans: { orderBy: { id: 'desc' }, take: 1, omit: { summary: true } },
            approvals: { where: { status: 'pending' } },
          },
        });
        const [{ id, status, queuedAt }] = scans;
        expect([status, queue.isRunning('scan', id), queuedAt >= changedAt]).toEqual([
          'succeeded',
          false,
          true,
        ]);
        expect([approvals, app.services.isWriting()]).toEqual([[], false]);
        expect(feed.position).toMatchObject({
          versioned: await endOf('Versioned'),
          timeseries: await endOf('Timeseries'),
        });
      }),
    async snapshot() {
      const { db } = app.services;
      return readSnapshot(await readBlob(db, (await lastGoodScan(db, catalogId)).snapshotId));
    },
    async freshReading() {
      return (await readSources([dataHubSource({ url: standIn.url, token: TOKEN })])).store;
    },
  };
  await app.waitForScan(catalogId);
  return catalog;
}
