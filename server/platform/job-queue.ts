import pLimit from 'p-limit';
import PgBoss from 'pg-boss';
import type { Logger } from 'pino';
import type { Connected } from './db/connect';
import { inTransaction, lockSchema } from './db/migrate';
import type { Presence } from './db/presence';
import { type RepeatingTask, repeat } from './repeat';

const QUEUES = ['scan', 'delivery', 'build'] as const;
export type QueueName = (typeof QUEUES)[number];

export const SWEEP_MS = 2_000;
/** Sending a job wakes the workers, so they seldom need to poll. */
const WORK_OPTIONS = { includeMetadata: true, pollingIntervalSeconds: 30 } as const;

/** A job only names a row, and the row is the record: a backup holds no jobs, and a crash may lose one. */
export interface JobHandler {
  /** In one process. */
  concurrency: number;
  /** The rows that need a job. Asked at every sweep. */
  findDue(isRunning: (id: string | number) => boolean): Promise<(string | number)[]>;
  /** The job may be stale or a repeat, so this claims its row first. */
  run(id: string, shutdown: AbortSignal): Promise<void>;
}

export interface JobQueue {
  send(name: QueueName, ...ids: (string | number)[]): Promise<void>;
  /** Waking it sweeps at once. Stopping it waits for the jobs that are running. */
  work(name: QueueName, handler: JobHandler): Promise<RepeatingTask>;
  isRunning(name: QueueName, id: string | number): boolean;
  /** Does not wait for jobs. */
  stop(): Promise<void>;
}

export async function startJobQueue(database: Connected, presence: Presence, log: Logger): Promise<JobQueue> {
  const boss = await startPgBoss(database, log);
  const running: Record<QueueName, Map<string, Promise<void>>> = {
    scan: new Map(),
    delivery: new Map(),
    build: new Map(),
  };
  const sweeps: RepeatingTask[] = [];
  const isRunning: JobQueue['isRunning'] = (name, id) => running[name].has(String(id));

  async function send(name: QueueName, ...ids: (string | number)[]): Promise<void> {
    // pg-boss would retry a dead process's job only when it expires, and a scan may rightly take hours.
    for (const id of ids)
      await boss.send(name, {}, { singletonKey: String(id), retryLimit: 0, expireInHours: 23 });
    if (ids.length > 0) presence.signal('job', name);
  }

  async function work(name: QueueName, handler: JobHandler): Promise<RepeatingTask> {
    const shutdown = new AbortController();
    const workerIds: string[] = [];
    const poll = (): void => workerIds.forEach(boss.notifyWorker);
    async function take([job]: PgBoss.JobWithMetadata[]): Promise<void> {
      const id = job?.singletonKey;
      // Another job may be waiting behind this one.
      poll();
      if (!id || isRunning(name, id) || shutdown.signal.aborted) return;
      const run = handler
        .run(id, shutdown.signal)
        .catch((err) => log.error({ err, queue: name, id }, 'A job could not be recorded'))
        .finally(() => running[name].delete(id));
      running[name].set(id, run);
      await run;
    }
    while (workerIds.length < handler.concurrency) workerIds.push(await boss.work(name, WORK_OPTIONS, take));
    presence.on('job', (queue) => queue === name && poll());

    const sweep = repeat(name, SWEEP_MS, log, async () =>
      send(name, ...(await handler.findDue((id) => isRunning(name, id)))),
    );
    sweeps.push(sweep);
    return {
      wake: sweep.wake,
      async stop() {
        await sweep.stop();
        await boss.offWork(name);
        shutdown.abort();
        await Promise.all(running[name].values());
      },
    };
  }

  async function stop(): Promise<void> {
    await Promise.all(sweeps.map((sweep) => sweep.stop()));
    await boss.stop({ graceful: false });
  }
  return { send, work, isRunning, stop };
}

async function startPgBoss({ pool, isEmbedded }: Connected, log: Logger): Promise<PgBoss> {
  const warn = ({ message }: Error): void => log.warn({ cause: message }, 'The job queue failed');
  // Its workers all poll at once, and would otherwise open every connection that the pool allows.
  const inTurn = pLimit(1);
  async function executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }> {
    try {
      return await inTurn(() => pool.query(text, values));
    } catch (error) {
      // pg-boss does not await the statement that ends its jobs, so a failure of that would end the process.
      const endsJobs = Array.isArray(values?.[1]);
      if (!endsJobs) throw error;
      if (!pool.ending) warn(error as Error);
      return { rows: [{ count: 0 }] };
    }
  }
  // pg-boss gets the application's pool, since PGlite can serve only one connection.
  const boss = new PgBoss({
    db: { executeSql },
    schedule: false,
    archiveCompletedAfterSeconds: 60 * 60,
    deleteAfterDays: 1,
  });
  boss.on('error', warn);
  const install = async (): Promise<void> => {
    await boss.start();
    // Under this policy, a row has at most one job waiting.
    for (const name of QUEUES) await boss.createQueue(name, { name, policy: 'short' });
  };
  // Despite its own lock, pg-boss fails with a duplicate key when two processes create its schema at once.
  await (isEmbedded ? install() : inTransaction(pool, (client) => lockSchema(client).then(install)));
  return boss;
}
