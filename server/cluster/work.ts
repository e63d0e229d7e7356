import type { Services } from '@/server/caller';
import type { Presence } from '@/server/db/presence';
import { Courier } from '@/server/notify/courier';
import type { ScanQueue } from '@/server/scans/scan-queue';
import { ScanRunner } from '@/server/scans/scan-runner';
import { startDueScans } from '@/server/schedule/due-scans';
import { Writer } from '@/server/writeback/writer';
import { prune } from './prune';
import { repeat } from './repeat';

const SWEEP_MS = 2_000;
const HOUR_MS = 60 * 60_000;

export interface Work {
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
  let wasCutOff = false;
  /** A process that has gone may have taken with it what was to follow from a scan or a decision. */
  async function noticeDepartures(): Promise<void> {
    const live = await presence.liveIds();
    if (wasCutOff || [...known].some((id) => !live.has(id))) await writer.wakeAll();
    [known, wasCutOff] = [live, false];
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
    wasCutOff = true;
  });
  await queue.work((scanId) => scans.run(scanId));

  return {
    isWriting: () => writer.isBusy,
    async stop() {
      await Promise.all(chores.map((chore) => chore.stop()));
      await queue.stopWorking();
      await Promise.all([writer.stop(), scans.stop(), courier.stop()]);
    },
  };
}
