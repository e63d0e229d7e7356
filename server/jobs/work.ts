import { HOUR, MINUTE } from '@/engine/base/duration';
import { alertLapses } from '@/server/automation/alerts/lapses';
import type { FeedTiming } from '@/server/automation/follow/feed-timing';
import { Followers } from '@/server/automation/follow/followers';
import { queueDueDigests } from '@/server/automation/mail/digest';
import { deliveryHandler } from '@/server/automation/outbox/deliver';
import { startDueScans } from '@/server/automation/schedule/due-scans';
import type { Services } from '@/server/core/caller';
import { buildHandler } from '@/server/fix/run-build';
import type { Presence } from '@/server/platform/db/presence';
import { SWEEP_MS } from '@/server/platform/job-queue';
import { repeat } from '@/server/platform/repeat';
import { Writer } from '@/server/writeback/writer';
import { prune } from './prune';
import { scanHandler } from './scan-handler';

export interface Work {
  isWriting(): boolean;
  stop(): Promise<void>;
}

/** Takes this process's share of the builds, scans, deliveries, writes, schedules and change feeds. */
export async function startWork(
  services: Services,
  presence: Presence,
  feedTiming: FeedTiming,
): Promise<Work | null> {
  const { log, queue } = services;
  const { role } = presence.self;
  // It ends with the queue, since a shutdown does not wait for dbt.
  if (role !== 'worker') await queue.work('build', buildHandler(services, presence));
  if (role === 'front') return null;

  const writer = new Writer(services, presence);
  await writer.wakeAll();

  let known = new Set<string>();
  let wasAway = true;
  /** A process that has gone may have taken with it what was to follow from a scan or a decision. */
  async function noticeDepartures(): Promise<void> {
    const live = await presence.liveIds();
    const hasMissed = wasAway || [...known].some((id) => !live.has(id));
    [known, wasAway] = [live, false];
    if (hasMissed) await writer.wakeAll();
  }

  presence.on('write', (catalogId) => writer.wake(catalogId));
  presence.on('rejoined', () => {
    wasAway = true;
  });
  const scans = await queue.work('scan', scanHandler(services, presence));
  const deliveries = await queue.work('delivery', deliveryHandler(services));
  presence.on('scanned', deliveries.wake);
  const followers = new Followers(services, presence, feedTiming);
  const feeds = repeat('change feeds', SWEEP_MS, log, () => followers.sweep());
  presence.on('scanned', feeds.wake);
  const tasks = [
    feeds,
    repeat('pruning', HOUR, log, () => prune(services)),
    repeat('writes', SWEEP_MS, log, () => noticeDepartures().then(() => writer.sweep())),
    repeat('schedules', SWEEP_MS, log, () => startDueScans(services)),
    repeat('digests', MINUTE, log, () => queueDueDigests(services)),
    repeat('lapses', HOUR, log, () => alertLapses(services)),
  ];

  return {
    isWriting: () => writer.isBusy,
    async stop() {
      await Promise.all(tasks.map((task) => task.stop()));
      await Promise.all([followers.stop(), writer.stop(), scans.stop(), deliveries.stop()]);
    },
  };
}
