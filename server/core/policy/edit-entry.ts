import { isDeepStrictEqual } from 'node:util';
import { LineamentError } from '@/engine/base/errors';
import type { InCatalog } from '@/server/core/caller';
import { storableCopy } from '@/server/platform/db/storable';

/** `before` is the entry as its editor saw it, and null for a new one. `after` is null to remove it. */
export interface EntryEdit<Entry> extends InCatalog {
  before: Entry | null;
  after: Entry | null;
  reason?: string | null;
}

export function summarizeEdit<Entry>(
  { before, after }: EntryEdit<Entry>,
  describe: (entry: Entry) => string,
): string {
  if (after) return `${before ? 'Changed' : 'Added'} ${describe(after)}`;
  if (before) return `Removed ${describe(before)}`;
  throw new LineamentError('bad-input', 'Give what to add, change or remove.');
}

/** Others' edits to other entries are kept, and one to this entry is never overwritten. */
export function withEdit<Entry>(entries: readonly Entry[], { before, after }: EntryEdit<Entry>): Entry[] {
  const at = before ? entries.findIndex((entry) => isDeepStrictEqual(entry, before)) : entries.length;
  if (at === -1)
    throw new LineamentError('conflict', 'Somebody has changed or removed this since you opened it.');
  return entries.toSpliced(at, 1, ...(after ? [storableCopy(after)] : []));
}
