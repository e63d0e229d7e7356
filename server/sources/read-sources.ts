import { AspectStore } from '@/engine/aspects/store';
import type { Problem, Progress, Source } from './source';

const MOST_EXAMPLES = 20;

export interface Malformed {
  count: number;
  examples: Problem[];
}

export interface Reading {
  store: AspectStore;
  malformed: Malformed;
}

/** Reads the sources in order into one store. */
export async function readSources(
  sources: readonly Source[],
  onProgress: (progress: Progress) => void = () => {},
): Promise<Reading> {
  const store = new AspectStore();
  const malformed: Malformed = { count: 0, examples: [] };
  for (const [index, source] of sources.entries()) {
    await source.read({
      store,
      onProgress: ({ label, fraction }) =>
        onProgress({ label, fraction: (index + fraction) / sources.length }),
      onMalformed(problem) {
        if (malformed.count++ < MOST_EXAMPLES) malformed.examples.push(problem);
      },
    });
  }
  return { store, malformed };
}
