import { gzipSync } from 'node:zlib';
import { toDamageRecord } from '@/engine/catalog/aspects/damage-record';
import { toDateRecord, toRecord } from '@/engine/catalog/aspects/records';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import type { StoredBlob } from '@/server/platform/blob-store';
import { type ExportFile, exportSource } from '@/server/sources/export/export-source';
import { readSources } from '@/server/sources/read-sources';

// A snapshot is gzipped JSON Lines of entities as DataHub's scroll returns them, so the export reader opens it.

const BATCH_CHARACTERS = 4 * 2 ** 20;
const PIECE_BYTES = 2 ** 16;

/** An empty catalog with no date has no chunks. Gzip members in a row read as one file. */
export function packSnapshot(store: AspectStore): Uint8Array[] {
  const chunks: Uint8Array[] = [];
  let batch = store.takenAt === null ? '' : `${JSON.stringify(toDateRecord(store.takenAt))}\n`;
  for (const [urn, aspects] of store.entities) {
    batch += `${JSON.stringify(toRecord(urn, aspects))}\n`;
    if (batch.length < BATCH_CHARACTERS) continue;
    chunks.push(gzipSync(batch, { level: 1 }));
    batch = '';
  }
  const damage = toDamageRecord(store);
  if (damage) batch += `${JSON.stringify(damage)}\n`;
  return batch === '' ? chunks : [...chunks, gzipSync(batch, { level: 1 })];
}

export async function readSnapshot(snapshot: StoredBlob): Promise<AspectStore> {
  return (await readSources(sizeOf(snapshot) === 0 ? [] : [exportSource(fileOf(snapshot))])).store;
}

export function fileOf(blob: StoredBlob): ExportFile {
  return {
    name: blob.name,
    size: sizeOf(blob),
    async *open() {
      // Small pieces, because progress is counted before unpacking and gzip shrinks an export fiftyfold.
      for (const chunk of blob.chunks) {
        for (let at = 0; at < chunk.length; at += PIECE_BYTES)
          yield Buffer.from(chunk.subarray(at, at + PIECE_BYTES));
      }
    },
  };
}

function sizeOf({ chunks }: StoredBlob): number {
  return chunks.reduce((size, chunk) => size + chunk.length, 0);
}
