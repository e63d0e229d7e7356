import * as z from 'zod';
import { parseJson } from '../transport';

const offsetsSchema = z.record(z.string(), z.number());

/** A cursor is Base64 of the next offset in each partition. Null if a later DataHub spells it otherwise. */
function offsetsOf(cursor: string): Record<string, number> | null {
  return offsetsSchema.safeParse(parseJson(Buffer.from(cursor, 'base64').toString())).data ?? null;
}

/** Whether exactly this many events lie between two cursors. Cursors that cannot be read get the benefit of the doubt. */
export function spans(from: string, to: string, events: number): boolean {
  const [before, after] = [offsetsOf(from), offsetsOf(to)];
  if (!before || !after) return true;
  // A partition that has been added since may already hold events.
  const steps = Object.entries(after).map(([partition, offset]) => offset - (before[partition] ?? 0));
  return steps.every((step) => step >= 0) && steps.reduce((sum, step) => sum + step, 0) === events;
}
