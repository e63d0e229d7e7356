import { tryLockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Prisma, Scan } from '@/server/platform/db/generated/client';

export const IS_ACTIVE = { status: { in: ['queued', 'running'] } } satisfies Prisma.ScanWhereInput;

export async function isBeingScanned(tx: Transaction, catalogId: string): Promise<boolean> {
  return (await tx.scan.count({ where: { catalogId, ...IS_ACTIVE } })) > 0;
}

/** The scan that the findings and the graph come from. */
export function lastGoodScan(db: Db | Transaction, catalogId: string): Promise<Scan | null> {
  return db.scan.findFirst({ where: { catalogId, status: 'succeeded' }, orderBy: { id: 'desc' } });
}

/** The last good scan, unless the change feed started it and it changed no finding. Then the one before, and so on. */
export function lastNotableScan(db: Db, catalogId: string): Promise<Scan | null> {
  return db.scan.findFirst({
    where: { catalogId, status: 'succeeded', OR: [{ isLive: false }, { events: { some: {} } }] },
    orderBy: { id: 'desc' },
  });
}

/** The scan whose files a rescan reads: the last good one, or the last attempt while there is none. */
export async function scanToRepeat(db: Db | Transaction, catalogId: string): Promise<Scan | null> {
  return (
    (await lastGoodScan(db, catalogId)) ??
    db.scan.findFirst({ where: { catalogId }, orderBy: { id: 'desc' } })
  );
}

/** The newest scan, if its files wait for a person's word because they lack most of the catalog. */
export async function refusedScan(tx: Transaction, catalogId: string): Promise<Scan | null> {
  const latest = await tx.scan.findFirst({ where: { catalogId }, orderBy: { id: 'desc' } });
  return latest?.loss === 'refused' ? latest : null;
}

/** Keeps what the graph and the next scan need. */
export function removeUnusedBlobs(db: Db, catalogId: string): Promise<void> {
  return db.$transaction(async (tx) => {
    if (!(await tryLockCatalog(tx, catalogId))) return;
    if (await isBeingScanned(tx, catalogId)) return;
    const keeper = await scanToRepeat(tx, catalogId);
    const files = [keeper, await refusedScan(tx, catalogId)].flatMap((scan) => scan?.fileIds ?? []);
    await tx.blob.deleteMany({ where: { catalogId, id: { notIn: [...files, keeper?.snapshotId ?? ''] } } });
  });
}

/** Matches a scan only while this attempt still has it, so a process that was given up on changes nothing. */
export function heldBy({ id, workerId, attempts }: Scan): Prisma.ScanWhereInput {
  return { id, workerId, attempts, status: 'running' };
}

export const BACK_IN_QUEUE = { status: 'queued', workerId: null, progress: 0, activity: null } as const;
