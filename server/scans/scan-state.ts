import type { Db, Transaction } from '@/server/db/database';
import type { Prisma, Scan } from '@/server/db/generated/client';

export const IS_ACTIVE = { status: { in: ['queued', 'running'] } } satisfies Prisma.ScanWhereInput;

export const INTERRUPTED = 'The console stopped during this scan. Nothing was changed; scan again.';

/** A running scan reports several times a second, so one that is silent this long has lost its process. */
const SILENCE_MS = 5 * 60_000;

/** The scan that the findings and the graph come from. */
export function lastGoodScan(db: Db | Transaction, catalogId: string): Promise<Scan | null> {
  return db.scan.findFirst({ where: { catalogId, status: 'succeeded' }, orderBy: { id: 'desc' } });
}

/** The scan whose files a rescan reads: the last good one, or the last attempt while there is none. */
export async function scanToRepeat(db: Db | Transaction, catalogId: string): Promise<Scan | null> {
  return (
    (await lastGoodScan(db, catalogId)) ??
    db.scan.findFirst({ where: { catalogId }, orderBy: { id: 'desc' } })
  );
}

export async function failInterruptedScans(db: Db, silenceMs = SILENCE_MS): Promise<void> {
  await db.scan.updateMany({
    where: { status: 'running', heartbeatAt: { lte: new Date(Date.now() - silenceMs) } },
    data: { status: 'failed', error: INTERRUPTED, finishedAt: new Date() },
  });
}
