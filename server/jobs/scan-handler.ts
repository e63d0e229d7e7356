import pLimit from 'p-limit';
import type { Services } from '@/server/core/caller';
import { tryLockCatalog } from '@/server/core/catalogs/lock-catalog';
import { BACK_IN_QUEUE, heldBy, IS_ACTIVE } from '@/server/core/scans/scan-state';
import type { Db } from '@/server/platform/db/database';
import type { Scan } from '@/server/platform/db/generated/client';
import type { Presence } from '@/server/platform/db/presence';
import type { JobHandler } from '@/server/platform/job-queue';
import { failScan } from './fail-scan';
import { runScan } from './run-scan';

const MAX_ATTEMPTS = 3;

const GIVEN_UP = `The process running this scan died ${MAX_ATTEMPTS} times, most likely for lack of memory or disk space, so it was given up. Nothing was changed.`;

/** Runs the scans that this process is handed, and puts back in the queue those whose process has died. */
export function scanHandler(services: Services, presence: Presence): JobHandler {
  const { db, processId } = services;
  /** Scans that died together are tried apart, so that the harmless one is not given up with the other. */
  const inTurn = pLimit(1);

  async function claimAndRun(id: number, shutdown: AbortSignal): Promise<void> {
    if (shutdown.aborted) return;
    const [scan] = await db.scan.updateManyAndReturn({
      where: { id, status: 'queued' },
      data: { status: 'running', workerId: processId, attempts: { increment: 1 } },
      include: { catalog: true },
    });
    if (scan?.catalog) presence.signal('scanned', (await runScan(services, scan, shutdown)) ?? '');
  }

  return {
    // So that a slow DataHub does not hold up an import.
    concurrency: 2,
    async findDue(isRunning) {
      const active = await db.scan.findMany({ where: IS_ACTIVE });
      if (active.length === 0) return [];
      const live = await presence.liveIds();
      // One of its own that it is not running ended while the database was away.
      const due = active.filter(
        ({ id, workerId }) => !isRunning(id) && (workerId === processId || !live.has(workerId ?? '')),
      );
      for (const scan of due) if (scan.status === 'running') await takeBack(services, scan);
      return due.map(({ id }) => id);
    },
    async run(key, shutdown) {
      const id = Number(key);
      const isRetry = (await db.scan.count({ where: { id, attempts: { gt: 0 } } })) > 0;
      await (isRetry ? inTurn(claimAndRun, id, shutdown) : claimAndRun(id, shutdown));
    },
  };
}

async function takeBack({ db, log, wakeWriter }: Services, scan: Scan): Promise<void> {
  const { id: scanId, catalogId, attempts } = scan;
  const isGivenUp = attempts >= MAX_ATTEMPTS;
  if (!(await (isGivenUp ? failScan(db, scan, GIVEN_UP) : requeue(db, scan)))) return;
  log.warn({ scanId, catalogId, attempts, isGivenUp }, 'A scan lost its process');
  if (isGivenUp) wakeWriter(catalogId);
}

function requeue(db: Db, scan: Scan): Promise<boolean> {
  return db.$transaction(async (tx) => {
    await tryLockCatalog(tx, scan.catalogId);
    return (await tx.scan.updateMany({ where: heldBy(scan), data: BACK_IN_QUEUE })).count > 0;
  });
}
