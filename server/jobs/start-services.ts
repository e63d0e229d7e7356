import type { Logger } from 'pino';
import { digestOf } from '@/engine/base/digest';
import type { Policy } from '@/engine/policy/policy';
import { FEED_TIMING, type FeedTiming } from '@/server/automation/follow/feed-timing';
import type { Services } from '@/server/core/caller';
import { GraphService } from '@/server/core/graph/graph-service';
import { agreeOnKey, claimFirstStart, disagreementAmong } from '@/server/platform/agreement';
import { type AssistantEnvironment, NO_ASSISTANT } from '@/server/platform/assistant-environment';
import { openDatabase } from '@/server/platform/db/database';
import { giveWay } from '@/server/platform/db/give-way';
import { longTransactionOf } from '@/server/platform/db/long-transaction';
import { Presence, type Role } from '@/server/platform/db/presence';
import { vacuum } from '@/server/platform/db/vacuum';
import { createPrivateFolder } from '@/server/platform/disk';
import { startJobQueue } from '@/server/platform/job-queue';
import { repeat } from '@/server/platform/repeat';
import { createSecrets } from '@/server/platform/secrets';
import { WRITE_TIMEOUTS, type WriteTimeouts } from '@/server/sources/datahub/write-timeouts';
import { SqlCache } from '@/server/sources/sql/sql-cache';
import { startWork } from './work';

const DAY_MS = 24 * 60 * 60_000;

export interface Settings {
  home: string;
  databaseUrl?: string;
  secretKey?: string;
  /** The key that the stored secrets were sealed with is lost, and this one takes its place. */
  isNewKey?: boolean;
  role?: Role;
  publicUrl?: string;
  policy: Policy;
  log: Logger;
  writeTimeouts?: WriteTimeouts;
  feedTiming?: FeedTiming;
  assistant?: AssistantEnvironment;
}

export interface RunningServices extends Services {
  isFirstStart: boolean;
  isWriting(): boolean;
  stop(): Promise<void>;
}

/** Starts all that a console has behind its HTTP server, which is all that a worker has. */
export async function startServices(settings: Settings): Promise<RunningServices> {
  const stops: (() => Promise<void>)[] = [];
  const stop = async (): Promise<void> => {
    // Whatever fails, the database is still closed.
    for (const stopOne of stops.splice(0).reverse())
      await stopOne().catch((err) =>
        settings.log.error({ err }, 'A part of the process did not stop cleanly'),
      );
  };
  try {
    return { ...(await startEach(settings, (stopOne) => stops.push(stopOne))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function startEach(
  settings: Settings,
  onStop: (stop: () => Promise<void>) => void,
): Promise<Omit<RunningServices, 'stop'>> {
  const { home, policy, log, publicUrl, role = 'console' } = settings;
  createPrivateFolder(home);
  const database = await openDatabase(home, settings.databaseUrl);
  onStop(database.close);
  const { db, pool, isEmbedded } = database;

  const secrets = createSecrets(home, settings.secretKey);
  const presence = new Presence(database, log, {
    role,
    policy: digestOf(JSON.stringify(policy)).slice(0, 8),
  });
  const others = isEmbedded ? [] : await presence.members();
  await agreeOnKey({ db, secrets, log }, isEmbedded || (settings.isNewKey === true && others.length === 0));
  await presence.join();
  onStop(() => presence.leave());
  log.info(
    { processId: presence.self.id, role, home, database: isEmbedded ? 'embedded' : 'server' },
    'Starting',
  );
  const disagreement = disagreementAmong([presence.self, ...others]);
  if (disagreement) log.warn(disagreement);

  const graph = new GraphService(db, { policy, home });
  onStop(() => graph.stop());
  // Not awaited, since the graph's thread may be busy.
  presence.on('scanned', (snapshotId) => graph.forget(snapshotId).catch(() => {}));
  const queue = await startJobQueue(database, presence, log);
  onStop(queue.stop);
  if (isEmbedded) {
    const vacuuming = repeat('vacuum', DAY_MS, log, () => vacuum(pool));
    presence.on('scanned', vacuuming.wake);
    onStop(vacuuming.stop);
  }
  // Each process has a cache of its own.
  onStop(repeat('SQL cache', DAY_MS, log, async () => new SqlCache(home).prune()).stop);

  const services: Services = {
    ...{ home, db, log, policy, publicUrl, secrets, graph, queue },
    processId: presence.self.id,
    assistant: settings.assistant ?? NO_ASSISTANT,
    writeTimeouts: settings.writeTimeouts ?? WRITE_TIMEOUTS,
    giveWay: () => giveWay(pool),
    longTransaction: longTransactionOf(database),
    wakeWriter: (catalogId) => presence.signal('write', catalogId),
  };
  const work = await startWork(services, presence, settings.feedTiming ?? FEED_TIMING);
  if (work) onStop(work.stop);
  return {
    ...services,
    isFirstStart: role !== 'worker' && (await claimFirstStart(db)),
    isWriting: () => work?.isWriting() ?? false,
  };
}
