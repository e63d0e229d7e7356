import * as z from 'zod';
import { isAspectName } from './schemas';
import type { AspectStore } from './store';

// A snapshot holds only what could be read. This record, its last, keeps what could not.

const URN = 'urn:li:snapshot:damage';

const damageSchema = z.object({
  lostRecords: z.int().nonnegative(),
  unreadable: z.array(z.tuple([z.string(), z.array(z.string())])),
});

/** Null for a store that was read whole. */
export function toDamageRecord({ unreadable, lostRecords }: AspectStore): object | null {
  const entries = [...unreadable].flatMap(([urn, names]) => (names.size > 0 ? [[urn, [...names]]] : []));
  return entries.length + lostRecords === 0 ? null : { urn: URN, lostRecords, unreadable: entries };
}

/** Returns whether it was such a record. */
export function applyDamageRecord(store: AspectStore, record: Record<string, unknown>): boolean {
  const damage = record.urn === URN ? damageSchema.safeParse(record).data : undefined;
  if (!damage) return false;
  store.lostRecords += damage.lostRecords;
  for (const [urn, names] of damage.unreadable)
    for (const name of names.filter(isAspectName)) store.markUnreadable(urn, name);
  return true;
}
