import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from '@/engine/base/collections';
import { PACKAGE_ROOT } from '@/server/platform/package-root';
import { pruneSegments, SegmentFiles } from './segment-files';

/** A scan may assemble a baseline as well as its own catalog. */
const RUNS_IN_MEMORY = 2;

/** The digest of the sources that this build was made from. Another build may parse or resolve differently. */
const buildDigest = once(() => readFileSync(join(PACKAGE_ROOT, 'dist', 'inputs.sha256'), 'utf8'));

export interface CacheEntries {
  get(key: string): Uint8Array | undefined;
  set(key: string, value: Uint8Array): void;
}

export function cacheKeyOf(...parts: string[]): string {
  return hash('sha256', [buildDigest(), ...parts].join('\0'), 'base64url').slice(0, 22);
}

/** Trees and traces, in the data folder. One that is kept from scan to scan also holds in memory what they last used. */
export class SqlCache {
  private readonly folder: string;
  private recent: ReadonlyMap<string, Uint8Array>[] = [];

  constructor(home: string) {
    this.folder = join(home, 'sql-cache');
  }

  async use<Result>(task: (entries: CacheEntries) => Promise<Result>): Promise<Result> {
    const used = new Map<string, Uint8Array>();
    // Dropped afterwards, since the task's result may hold on to the entries.
    let files: SegmentFiles | undefined = new SegmentFiles(this.folder);
    const get = (key: string): Uint8Array | undefined => {
      const value = [used, ...this.recent].find((run) => run.has(key))?.get(key) ?? files?.get(key);
      if (value) used.set(key, value);
      return value;
    };
    const set = (key: string, value: Uint8Array): void => {
      used.set(key, value);
      files?.set(key, value);
    };
    try {
      return await task({ get, set });
    } finally {
      files.close();
      files = undefined;
      this.recent = [used, ...this.recent].slice(0, RUNS_IN_MEMORY);
    }
  }

  /** Those of the keys that no file lists. It reads no value. */
  lacking(keys: readonly string[]): string[] {
    const files = new SegmentFiles(this.folder);
    return keys.filter((key) => !files.has(key));
  }

  prune(): void {
    pruneSegments(this.folder);
  }
}
