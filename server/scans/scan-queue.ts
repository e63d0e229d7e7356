import type { Pool } from 'pg';
import PgBoss from 'pg-boss';
import type { Logger } from 'pino';

const QUEUE = 'scan';
/** So that a slow DataHub does not hold up an import. */
const SCANS_AT_ONCE = 2;

export interface ScanQueue {
  enqueue(scanId: number): Promise<void>;
  stop(): Promise<void>;
}

export async function startScanQueue(
  pool: Pool,
  log: Logger,
  handle: (scanId: number, shutdown: AbortSignal) => Promise<void>,
): Promise<ScanQueue> {
  // pg-boss gets the application's pool, since PGlite can serve only one connection.
  const boss = new PgBoss({
    db: { executeSql: (text, values) => pool.query(text, values) },
    schedule: false,
  });
  boss.on('error', (error) => log.error({ err: error }, 'The job queue failed'));
  await boss.start();
  await boss.createQueue(QUEUE);

  const shutdown = new AbortController();
  const workerIds: string[] = [];
  while (workerIds.length < SCANS_AT_ONCE) {
    workerIds.push(
      await boss.work<{ scanId: number }>(QUEUE, async (jobs) => {
        for (const { data } of jobs) await handle(data.scanId, shutdown.signal);
      }),
    );
  }

  return {
    async enqueue(scanId) {
      // A scan retries its own requests and records its own failure, so the job runs once.
      await boss.send(QUEUE, { scanId }, { retryLimit: 0, expireInHours: 23 });
      for (const id of workerIds) boss.notifyWorker(id);
    },
    async stop() {
      shutdown.abort();
      await boss.stop({ graceful: true, wait: true });
    },
  };
}
