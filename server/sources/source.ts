import type { AspectStore } from '@/engine/catalog/aspects/store';
import type { Malformed } from './read-sources';

export interface Progress {
  label: string;
  /** Between 0 and 1. */
  fraction: number;
}

/** A record that was skipped, or something else that the reader worked around. */
export type Problem = Malformed['examples'][number];

export interface ReadContext {
  store: AspectStore;
  onProgress(progress: Progress): void;
  onMalformed(problem: Problem): void;
}

/** Anything that yields aspects. It either reads everything or throws. */
export interface Source {
  name: string;
  /** A file tells the store when it was taken, if it knows. Any other source is as of the time of reading. */
  isFile?: boolean;
  read(context: ReadContext): Promise<void>;
}
