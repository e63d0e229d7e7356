import { LineamentError } from '@/engine/base/errors';
import type { Db } from './db/database';

const CHUNK_BYTES = 2 ** 19;
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** Gzipped bytes, in pieces that can be handed to a worker thread. */
export interface StoredBlob {
  name: string;
  chunks: Uint8Array[];
}

/** Stores the bytes a piece at a time, so that no query holds up the one connection for long. */
export async function writeBlob(
  db: Db,
  blob: { name: string; catalogId: string | null },
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<string> {
  const { id } = await db.blob.create({ data: blob });
  let pending: Uint8Array[] = [];
  let size = 0;
  let position = 0;
  const flush = async (): Promise<void> => {
    const data = { blobId: id, position: position++, bytes: Buffer.concat(pending) };
    [pending, size] = [[], 0];
    await db.blobChunk.createMany({ data });
  };
  try {
    for await (const piece of bytes) {
      pending.push(piece);
      size += piece.length;
      if (size >= CHUNK_BYTES) await flush();
    }
    await flush();
    return id;
  } catch (error) {
    await db.blob.deleteMany({ where: { id } });
    throw error;
  }
}

export async function readBlob(db: Db, id: string): Promise<StoredBlob> {
  const gone = new LineamentError('not-found', 'The stored file is gone. Import it again.');
  const blob = await db.blob.findUnique({ where: { id }, include: { _count: { select: { chunks: true } } } });
  if (!blob) throw gone;
  const chunks: Uint8Array[] = [];
  for (let position = 0; position < blob._count.chunks; position++) {
    const chunk = await db.blobChunk.findUnique({ where: { blobId_position: { blobId: id, position } } });
    if (!chunk) throw gone;
    chunks.push(chunk.bytes);
  }
  return { name: blob.name, chunks };
}

export async function removeAbandonedUploads(db: Db): Promise<void> {
  await db.blob.deleteMany({
    where: { catalogId: null, createdAt: { lt: new Date(Date.now() - ABANDONED_AFTER_MS) } },
  });
}
