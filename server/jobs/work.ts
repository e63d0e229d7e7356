import { startDueScans } from '@/server/automation/schedule/due-scans';
import { Courier } from '@/server/automation/webhooks/courier';
import type { Services } from '@/server/core/caller';
import type { ScanQueue } from '@/server/core/scans/scan-queue';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import type { Presence } from '@/server/platform/db/presence';
import { repeat } from '@/server/platform/repeat';
import { releaseHeldReviews } from '@/server/reviews/saved-reviews';
import { Writer } from '@/server/writeback/writer';
import { prune } from './prune';
import { ScanRunner } from './scan-runner';

const SWEEP_MS = 2_000;
const HOUR_MS = 60 * 60_000;

export interface Work {
  hasScan(scanId: number): boolean;
  isWriting(): boolean;
  stop(): Promise<void>;
}

/** Takes this process's share of the scans, writes, schedules and deliveries. */
export async function startWork(services: Services, presence: Presence, queue: ScanQueue): Promise<Work> {
  const { log } = services;
  const writer = new Writer(services, presence);
  const scans = new ScanRunner(services, presence);
  const courier = new Courier(services);

  await writer.wakeAll();

  let known = new Set<string>();
  let wasAway = true;
  /** A process that has gone may have taken with it what was to follow from a scan or a decision. */
  async function noticeDepartures(): Promise<void> {
    const live = await presence.liveIds();
    const hasMissed = wasAway || [...known].some((id) => !live.has(id));
    [known, wasAway] = [live, false];
    if (!hasMissed) return;
    await writer.wakeAll();
    await judgeOverdueReviews(services);
  }

  const deliveries = repeat('deliveries', SWEEP_MS, log, () => courier.dispatch());
  const chores = [
    deliveries,
    repeat('pruning', HOUR_MS, log, () => prune(services)),
    repeat('scans', SWEEP_MS, log, () => scans.sweep()),
    repeat('writes', SWEEP_MS, log, () => noticeDepartures().then(() => writer.sweep())),
    repeat('schedules', SWEEP_MS, log, () => startDueScans(services)),
  ];
  presence.on('write', (catalogId) => writer.wake(catalogId));
  presence.on('scan', () => queue.poll());
  presence.on('scanned', deliveries.wake);
  presence.on('rejoined', () => {
    wasAway = true;
  });
  await queue.work((scanId) => scans.run(scanId));

  return {
    hasScan: (scanId) => scans.has(scanId),
    isWriting: () => writer.isBusy,
    async stop() {
      await Promise.all(chores.map((chore) => chore.stop()));
      await queue.stopWorking();
      await Promise.all([writer.stop(), scans.stop(), courier.stop()]);
    },
  };
}

async function judgeOverdueReviews(services: Services): Promise<void> {
  const { db } = services;
  const held = await db.review.groupBy({
    by: ['catalogId'],
    where: { status: 'held' },
    _min: { scanId: true },
  });
  for (const { catalogId, _min } of held) {
    const scan = await lastGoodScan(db, catalogId);
    if (scan && scan.id !== _min.scanId) await releaseHeldReviews(services, catalogId, scan.id);
  }
}
