import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { once } from '@/engine/base/collections';

// A store of bytes by key, in files that are written whole and never changed, so processes share it without locks.
// A file holds the length of its index, the index as JSON, and the values. It only saves time, so any failure is a
// miss: the data folder may be read-only, as it often is in CI, or full.

export const LIMITS = {
  segmentBytes: 8 << 20,
  smallBytes: 1 << 20,
  /** A reader that takes only a small amount from each of more segments than this copies it all into one. */
  sparseSegments: 8,
  /** Each edit adds a small segment, and those must not push out the large ones. */
  smallSegments: 128,
  totalBytes: 512 << 20,
  unusedMs: 30 * 24 * 60 * 60_000,
};

const SUFFIX = '.segment';
const HEADER_BYTES = 4;

type IndexRow = [key: string, length: number, checksum: number];

interface Segment {
  path: string;
  /** Read whole, when the first value is needed. */
  bytes?: Buffer;
  used: Map<string, Uint8Array>;
}

interface Entry {
  segment: Segment;
  start: number;
  length: number;
  checksum: number;
}

/** One reader's view of the folder. It sees the segments that were there when it first looked. */
export class SegmentFiles {
  private readonly entries = once(() => readIndexes(this.folder));
  private readonly opened = new Set<Segment>();
  private readonly pending = new Map<string, Uint8Array>();
  private readonly replaced = new Set<string>();
  private pendingBytes = 0;
  private hasWritten = false;

  constructor(
    private readonly folder: string,
    private readonly limits = LIMITS,
  ) {}

  /** By the indexes alone, so the value may yet prove damaged. */
  has(key: string): boolean {
    return this.entries().has(key);
  }

  get(key: string): Uint8Array | undefined {
    const entry = this.entries().get(key);
    if (!entry) return undefined;
    const { segment, start, length, checksum } = entry;
    segment.bytes ??= attempt(() => readFileSync(segment.path)) ?? Buffer.alloc(0);
    const value = segment.bytes.subarray(start, start + length);
    if (checksumOf(key, value) !== checksum) return undefined;
    this.opened.add(segment);
    segment.used.set(key, value);
    return value;
  }

  set(key: string, value: Uint8Array): void {
    this.replaced.add(key);
    this.pending.set(key, value);
    this.pendingBytes += value.length;
    if (this.pendingBytes >= this.limits.segmentBytes) this.flush();
  }

  /** Writes what is left, and marks the segments that were read as used. */
  close(): void {
    const isSparse = ({ used }: Segment): boolean =>
      [...used.values()].reduce((sum, { length }) => sum + length, 0) < this.limits.smallBytes;
    const sparse = [...this.opened].filter(isSparse);
    const gathered = sparse.length > this.limits.sparseSegments ? sparse : [];
    for (const segment of gathered) {
      for (const [key, value] of segment.used) if (!this.replaced.has(key)) this.set(key, value);
      this.opened.delete(segment);
    }
    const now = new Date();
    for (const { path } of this.opened) attempt(() => utimesSync(path, now, now));
    this.flush();
    if (this.hasWritten) pruneSegments(this.folder, this.limits);
  }

  private flush(): void {
    if (this.pending.size === 0) return;
    const rows = Array.from(
      this.pending,
      ([key, value]): IndexRow => [key, value.length, checksumOf(key, value)],
    );
    const index = Buffer.from(JSON.stringify(rows));
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32BE(index.length);
    const draft = join(this.folder, `${nextStamp()}-${randomUUID()}`);
    // It is not synced, since the checksums tell what a power cut has damaged.
    attempt(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, Buffer.concat([header, index, ...this.pending.values()]), { mode: 0o600 });
      renameSync(draft, draft + SUFFIX);
    });
    attempt(() => rmSync(draft, { force: true }));
    this.pending.clear();
    this.pendingBytes = 0;
    this.hasWritten = true;
  }
}

/** Removes what has lain unused, and then the least recently used until the rest is within the limits. */
export function pruneSegments(folder: string, limits = LIMITS): void {
  const files = namesIn(folder)
    .reverse()
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = attempt(() => statSync(path));
      return stats ? { path, size: stats.size, usedAt: stats.mtimeMs } : [];
    })
    .sort((a, b) => b.usedAt - a.usedAt);
  let [total, small] = [0, 0];
  for (const { path, size, usedAt } of files) {
    total += size;
    const isOneTooMany = size < limits.smallBytes && ++small > limits.smallSegments;
    if (isOneTooMany || total > limits.totalBytes || Date.now() - usedAt > limits.unusedMs)
      attempt(() => rmSync(path, { recursive: true }));
  }
}

/** Where several segments have a key, the newest wins. */
function readIndexes(folder: string): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const name of namesIn(folder).filter((name) => name.endsWith(SUFFIX))) {
    const segment: Segment = { path: join(folder, name), used: new Map() };
    attempt(() => {
      const index = readIndex(segment.path);
      let start = HEADER_BYTES + index.length;
      for (const [key, length, checksum] of JSON.parse(index.toString()) as IndexRow[]) {
        entries.set(key, { segment, start, length, checksum });
        start += length;
      }
    });
  }
  return entries;
}

function readIndex(path: string): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const header = Buffer.alloc(HEADER_BYTES);
    readSync(descriptor, header);
    const index = Buffer.alloc(Math.min(header.readUInt32BE(), fstatSync(descriptor).size));
    readSync(descriptor, index);
    return index;
  } finally {
    closeSync(descriptor);
  }
}

let lastStamp = 0;

/** The time, and never the same twice, so that names sort in the order of writing. */
function nextStamp(): number {
  lastStamp = Math.max(lastStamp + 1, Date.now());
  return lastStamp;
}

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder).sort()) ?? [];
const checksumOf = (key: string, value: Uint8Array): number => crc32(value, crc32(key));

function attempt<Result>(task: () => Result): Result | undefined {
  try {
    return task();
  } catch {
    return undefined;
  }
}
