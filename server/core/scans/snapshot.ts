import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { isSameJson } from '@/engine/base/same-json';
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

/** The entities in one piece of a snapshot. Those of its date and its damage have none. */
export interface PieceContents {
  urns: readonly string[];
  /** Its last entity ends it, and not just the end of the catalog. */
  isFull: boolean;
}

/** A snapshot that was packed here, with the store that it holds. */
interface Packed {
  store: AspectStore;
  contents: readonly PieceContents[];
}

/** Writes out only the pieces that differ from those `before`. An empty catalog with no date has no pieces. */
export function packSnapshot(
  store: AspectStore,
  before?: Packed,
): { pieces: SnapshotPiece[]; contents: PieceContents[] } {
  const pieces: SnapshotPiece[] = [];
  const contents: PieceContents[] = [];
  const add = (piece: string | number, held: PieceContents = { urns: [], isFull: true }): void => {
    pieces.push(typeof piece === 'number' ? piece : gzipSync(piece, { level: 1 }));
    contents.push(held);
  };
  const urns = [...store.entities.keys()];
  const positions = new Map(before?.contents.map(({ urns: [first] }, position) => [first, position]));
  const standsAt = (start: number, piece: PieceContents): boolean =>
    (piece.isFull || start + piece.urns.length === urns.length) &&
    piece.urns.every(
      (urn, at) => urn === urns[start + at] && isSameJson(store.get(urn), before?.store.get(urn)),
    );

  if (store.takenAt !== null) add(lineOf(toDateRecord(store.takenAt)));
  for (let start = 0; start < urns.length; start += contents.at(-1)?.urns.length ?? 0) {
    const position = positions.get(urns[start]) ?? -1;
    const known = before?.contents[position];
    if (known && standsAt(start, known)) add(position, known);
    else add(...writePiece(store, urns, start));
  }
  const damage = toDamageRecord(store);
  if (damage) add(lineOf(damage));
  return { pieces, contents };
}

/** Whether a piece ends after an entity depends on that entity alone, so that a change moves no other piece's ends. */
function writePiece(store: AspectStore, all: readonly string[], start: number): [string, PieceContents] {
  let [text, end, isFull] = ['', start, false];
  while (!isFull && end < all.length) {
    const urn = all[end++] as string;
    const line = lineOf(toRecord(urn, store.get(urn)));
    text += line;
    isFull = createHash('sha256').update(urn).digest().readUInt32BE() % PIECE_CHARACTERS < line.length;
  }
  return [text, { urns: all.slice(start, end), isFull }];
}

function lineOf(record: object): string {
  return `${JSON.stringify(record)}\n`;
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
