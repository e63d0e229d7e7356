import * as z from 'zod';
import type { Aspect } from '@/engine/catalog/aspects/schemas';
import { AspectStore } from '@/engine/catalog/aspects/store';
import type { Progress, Source } from './source';

export const MAX_EXAMPLES = 20;

export const malformedSchema = z.object({
  count: z.number(),
  examples: z.array(z.object({ where: z.string(), reason: z.string() })),
});
export type Malformed = z.output<typeof malformedSchema>;

export interface Reading {
  store: AspectStore;
  malformed: Malformed;
}

/** Reads the sources in order into one store, new or given, which is as of the latest of them. */
export async function readSources(
  sources: readonly Source[],
  onProgress: (progress: Progress) => void = () => {},
  store = new AspectStore(),
): Promise<Reading> {
  const malformed: Malformed = { count: 0, examples: [] };
  const times: (number | null)[] = [store.takenAt];
  const observed = new Map<Aspect<'operation'>, number | null>();
  for (const [index, source] of sources.entries()) {
    store.takenAt = source.isFile ? null : Date.now();
    await source.read({
      store,
      onProgress: ({ label, fraction }) =>
        onProgress({ label, fraction: (index + fraction) / sources.length }),
      onMalformed(problem) {
        if (malformed.count++ < MAX_EXAMPLES) malformed.examples.push(problem);
      },
    });
    times.push(store.takenAt);
    for (const { operation } of store.entities.values())
      if (operation && !observed.has(operation)) observed.set(operation, store.takenAt);
  }

  for (const time of times) store.noteObservation(time);
  // Last month's export does not show that its tables have stood still until today's.
  for (const [operation, time] of observed)
    if (time !== store.takenAt && operation.observedAt === undefined) operation.observedAt = time;
  return { store, malformed };
}
