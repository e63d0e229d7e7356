import type { Db, Transaction } from '@/server/platform/db/database';
import type { SnapshotPiece } from './snapshot';

interface NewSnapshot {
  id: string;
  catalogId: string;
  pieces: readonly SnapshotPiece[];
}

/** Stores the pieces that are new, one at a time. Nothing reads the blob until its scan has succeeded. */
export async function stageSnapshot(db: Db, { id, catalogId, pieces }: NewSnapshot): Promise<void> {
  await db.blob.create({ data: { id, catalogId, name: 'snapshot' } });
  for (const [position, piece] of pieces.entries())
    if (typeof piece !== 'number')
      await db.blobChunk.createMany({ data: { blobId: id, position, bytes: Buffer.from(piece) } });
}

/** Moves the other pieces over from the snapshot before. That goes at once, so that nobody reads what is left of it. */
export async function completeSnapshot(
  tx: Transaction,
  { id, pieces }: NewSnapshot,
  previousId: string | null,
): Promise<void> {
  if (previousId === null) return;
  const moves = pieces.flatMap((from, to) => (typeof from === 'number' ? { from, to } : []));
  const moved = await tx.$executeRaw`
    UPDATE "BlobChunk" SET "blobId" = ${id}, position = move."to"
    FROM jsonb_to_recordset(${JSON.stringify(moves)}::jsonb) AS move("from" int, "to" int)
    WHERE "blobId" = ${previousId} AND position = move."from"`;
  if (moved !== moves.length)
    throw new Error('The last snapshot lacks a piece that the new one shares with it');
  await tx.blob.deleteMany({ where: { id: previousId } });
}
