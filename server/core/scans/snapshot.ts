import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { toDamageRecord } from '@/engine/catalog/aspects/damage-record';
import { toDateRecord, toRecord } from '@/engine/catalog/aspects/records';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import type { StoredBlob } from '@/server/platform/blob-store';
import { type ExportFile, exportSource } from '@/server/sources/export/export-source';
import { readSources } from '@/server/sources/read-sources';

// A snapshot is gzipped JSON Lines of entities as DataHub's scroll returns them, so the export reader opens it.

/** On average. */
const PIECE_CHARACTERS = 2 ** 20;
const READ_BYTES = 2 ** 16;

/** Gzipped lines, or the position of the same lines in the snapshot before. Gzip members in a row read as one file. */
export type SnapshotPiece = Uint8Array | number;

/** `before` is the digests of the snapshot before. An empty catalog with no date has no pieces. */
export function packSnapshot(
  store: AspectStore,
  before: readonly string[] = [],
): { pieces: SnapshotPiece[]; digests: string[] } {
  const positions = new Map(before.map((digest, position) => [digest, position]));
  const pieces: SnapshotPiece[] = [];
  const digests: string[] = [];
  for (const text of textsOf(store)) {
    const bytes = Buffer.from(text);
    const digest = createHash('sha256').update(bytes).digest('base64url');
    digests.push(digest);
    pieces.push(positions.get(digest) ?? gzipSync(bytes, { level: 1 }));
  }
  return { pieces, digests };
}

/** Whether a piece ends after an entity depends on that entity alone, so that a change moves no other piece's ends. */
function* textsOf(store: AspectStore): Iterable<string> {
  const lineOf = (record: object): string => `${JSON.stringify(record)}\n`;
  if (store.takenAt !== null) yield lineOf(toDateRecord(store.takenAt));
  let text = '';
  for (const [urn, aspects] of store.entities) {
    const line = lineOf(toRecord(urn, aspects));
    text += line;
    if (createHash('sha256').update(urn).digest().readUInt32BE() % PIECE_CHARACTERS >= line.length) continue;
    yield text;
    text = '';
  }
  const damage = toDamageRecord(store);
  if (damage) text += lineOf(damage);
  if (text !== '') yield text;
}

export async function readSnapshot(snapshot: StoredBlob): Promise<AspectStore> {
  return (await readSources(sizeOf(snapshot) === 0 ? [] : [exportSource(fileOf(snapshot))])).store;
}

export function fileOf(blob: StoredBlob): ExportFile {
  return {
    name: blob.name,
    size: sizeOf(blob),
    async *open() {
      // A little at a time, because progress is counted before unpacking and gzip shrinks an export fiftyfold.
      for (const chunk of blob.chunks) {
        for (let at = 0; at < chunk.length; at += READ_BYTES)
          yield Buffer.from(chunk.subarray(at, at + READ_BYTES));
      }
    },
  };
}

function sizeOf({ chunks }: StoredBlob): number {
  return chunks.reduce((size, chunk) => size + chunk.length, 0);
}
