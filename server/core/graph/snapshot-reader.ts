import { hash } from 'node:crypto';
import { LineamentError } from '@/engine/base/errors';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { readSnapshot } from '@/server/core/scans/snapshot';
import type { StoredBlob } from '@/server/platform/blob-store';

/** Reads one snapshot after another, and unpacks only the pieces that the last one did not have. */
export class SnapshotReader {
  /** By the digest of their bytes. */
  private pieces = new Map<string, AspectStore>();

  /** The store is the caller's to write to. */
  async read(snapshot: StoredBlob): Promise<AspectStore> {
    const [earlier, pieces] = [this.pieces, new Map<string, AspectStore>()];
    const whole = new AspectStore();
    try {
      for (const chunk of snapshot.chunks) {
        const digest = hash('sha256', chunk, 'base64url');
        const piece = earlier.get(digest) ?? (await readSnapshot({ ...snapshot, chunks: [chunk] }));
        pieces.set(digest, piece);
        whole.add(piece);
      }
    } catch (error) {
      if (!(error instanceof LineamentError)) throw error;
      // Its chunks were cut at a fixed size, and not where its pieces end.
      return readSnapshot(snapshot);
    }
    this.pieces = pieces;
    return whole;
  }
}
