import { LineamentError } from '@/engine/errors';
import type { Caller } from '@/server/caller';
import { lockCatalog } from '@/server/catalogs/lock-catalog';
import type { Transaction } from '@/server/db/database';
import { compareFileNames } from '@/server/sources/export/file-order';
import { failInterruptedScans, IS_ACTIVE, scanToRepeat } from './scan-state';

/** Queues a scan. With `uploadIds`, those files replace the catalog's own once they have been read whole. */
export async function requestScan(
  caller: Caller,
  { catalogId, uploadIds, isFollowUp }: { catalogId: string; uploadIds?: string[]; isFollowUp?: boolean },
): Promise<number> {
  await failInterruptedScans(caller.db);
  const { id } = await caller.db.$transaction(async (tx) => {
    const { kind } = await lockCatalog(tx, catalogId);
    if (uploadIds && kind !== 'export')
      throw new LineamentError('bad-input', 'This catalog is not read from imported files.');
    if ((await tx.scan.count({ where: { catalogId, ...IS_ACTIVE } })) > 0) {
      throw new LineamentError('conflict', 'This catalog is being scanned already.');
    }
    const fileIds = uploadIds
      ? await claimUploads(tx, catalogId, uploadIds)
      : (await scanToRepeat(tx, catalogId))?.fileIds;
    return tx.scan.create({
      data: { catalogId, isFollowUp, actor: caller.actor.name, fileIds: fileIds ?? [] },
    });
  });
  try {
    await caller.enqueueScan(id);
  } catch (error) {
    await caller.db.scan.deleteMany({ where: { id } });
    throw error;
  }
  return id;
}

export async function cancelScan({ db }: Caller, { catalogId }: { catalogId: string }): Promise<void> {
  await db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    await tx.scan.updateMany({
      where: { catalogId, ...IS_ACTIVE },
      data: { status: 'cancelled', finishedAt: new Date() },
    });
  });
}

/** Returns the files in the order of their names, as the command line reads a folder. */
async function claimUploads(tx: Transaction, catalogId: string, ids: string[]): Promise<string[]> {
  const files = await tx.blob.updateManyAndReturn({
    where: { id: { in: ids }, catalogId: null },
    data: { catalogId },
  });
  if (files.length !== ids.length)
    throw new LineamentError('not-found', 'An uploaded file is gone. Upload it again.');
  return files.sort((a, b) => compareFileNames(a.name, b.name)).map(({ id }) => id);
}
