import PgBoss from 'pg-boss';
import type { Logger } from 'pino';
import type { Connected } from '@/server/platform/db/connect';
import { inTransaction, lockSchema } from '@/server/platform/db/migrate';

const QUEUE = 'scan';
/** So that a slow DataHub does not hold up an import. */
const SCANS_AT_ONCE = 2;

export interface ScanQueue {
  /** False if the scan has a job waiting already. */
  enqueue(scanId: number): Promise<boolean>;
  work(handle: (scanId: number) => Promise<void>): Promise<void>;
  /** Looks for jobs now, rather than within two seconds. */
  poll(): void;
  stopWorking(): Promise<void>;
  stop(): Promise<void>;
}

export async function startScanQueue({ pool, isEmbedded }: Connected, log: Logger): Promise<ScanQueue> {
  const warn = ({ message }: Error): void => log.warn({ cause: message }, 'The job queue failed');
  async function executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }> {
    try {
      return await pool.query(text, values);
    } catch (error) {
      // pg-boss does not await the statement that ends its jobs, so a failure of that would end the process.
      const endsJobs = values?.[0] === QUEUE && Array.isArray(values[1]);
      if (!endsJobs) throw error;
      warn(error as Error);
      return { rows: [{ count: 0 }] };
    }
  }
  // pg-boss gets the application's pool, since PGlite can serve only one connection.
  const boss = new PgBoss({
    db: { executeSql },
    schedule: false,
    // A scan's own row is its record, so its job is not kept for long.
    archiveCompletedAfterSeconds: 60 * 60,
    deleteAfterDays: 1,
  });
  boss.on('error', warn);
  const install = async (): Promise<void> => {
    await boss.start();
    await boss.createQueue(QUEUE, { name: QUEUE, policy: 'short' });
  };
  // Despite its own lock, pg-boss fails with a duplicate key when two processes create its schema at once.
  await (isEmbedded ? install() : inTransaction(pool, (client) => lockSchema(client).then(install)));

  const workerIds: string[] = [];
  return {
    async enqueue(scanId) {
      // pg-boss would retry a dead process's job only when it expires, and a scan may rightly take hours.
      const options = { singletonKey: String(scanId), retryLimit: 0, expireInHours: 23 };
      return (await boss.send(QUEUE, { scanId }, options)) !== null;
    },
    async work(handle) {
      while (workerIds.length < SCANS_AT_ONCE) {
        workerIds.push(
          await boss.work<{ scanId: number }>(QUEUE, async (jobs) => {
            for (const { data } of jobs) await handle(data.scanId);
          }),
        );
      }
    },
    poll() {
      for (const id of workerIds) boss.notifyWorker(id);
    },
    stopWorking: () => boss.offWork(QUEUE),
    stop: () => boss.stop({ graceful: true, wait: true }),
  };
}
