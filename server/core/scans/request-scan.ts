import { LineamentError } from '@/engine/base/errors';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { Actor } from '@/server/platform/actors';
import type { Transaction } from '@/server/platform/db/database';
import type { Scan } from '@/server/platform/db/generated/client';
import { compareFileNames } from '@/server/sources/export/file-order';
import { endScan } from './end-scan';
import { IS_ACTIVE, isBeingScanned, refusedScan, scanToRepeat } from './scan-state';

interface ScanRequest {
  catalogId: string;
  /** These files replace the catalog's own, once they have been read whole. */
  uploadIds?: string[];
  /** Takes files that lack most of the catalog. Without `uploadIds`, those that were just refused for it. */
  acceptLoss?: boolean;
  isFollowUp?: boolean;
  isLive?: boolean;
}

export async function requestScan(caller: Caller, request: ScanRequest): Promise<number> {
  const id = await caller.db.$transaction((tx) => addScan(tx, caller.actor, request));
  await caller.queue.send('scan', id);
  return id;
}

/** The row is the promise: if its job is never sent, a sweep sends one. */
export async function addScan(
  tx: Transaction,
  actor: Actor,
  { catalogId, uploadIds, acceptLoss, isFollowUp, isLive }: ScanRequest,
): Promise<number> {
  const { kind } = await lockCatalog(tx, catalogId);
  if (uploadIds && kind !== 'export')
    throw new LineamentError('bad-input', 'This catalog is not read from imported files.');
  if (await isBeingScanned(tx, catalogId))
    throw new LineamentError('conflict', 'This catalog is being scanned already.');
  const fileIds = uploadIds
    ? await claimUploads(tx, catalogId, uploadIds)
    : (await (acceptLoss ? requireRefused(tx, catalogId) : scanToRepeat(tx, catalogId)))?.fileIds;
  const data = { catalogId, isFollowUp, isLive, actor: actor.name, fileIds: fileIds ?? [] };
  return (await tx.scan.create({ data: { ...data, loss: acceptLoss ? 'accepted' : null } })).id;
}

async function requireRefused(tx: Transaction, catalogId: string): Promise<Scan> {
  const refused = await refusedScan(tx, catalogId);
  if (refused) return refused;
  throw new LineamentError('conflict', 'The catalog has been scanned since. Import the files again.');
}

/** A scan that is being saved holds the lock, so it ends first and is not cancelled. */
export function cancelScan(
  { db, actor }: Caller,
  { catalogId }: InCatalog,
): Promise<{ wasCancelled: boolean }> {
  return db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    return { wasCancelled: await endScan(tx, { catalogId, ...IS_ACTIVE }, { status: 'cancelled' }, actor) };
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
