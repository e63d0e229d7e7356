import { isRecord, unique } from '@/engine/base/collections';
import type { Policy } from './policy';

export interface MergedEdits {
  policy: Policy;
  /** The settings that both sides changed, each in its own way. There, the edit stands. */
  clashes: string[][];
}

/** Lays the edits that were made to `base` over a policy that has been saved since. A list counts as one value. */
export function mergeEdits(base: Policy, edited: Policy, saved: Policy): MergedEdits {
  const clashes: string[][] = [];
  const merge = (was: unknown, ours: unknown, theirs: unknown, path: string[]): unknown => {
    if (isSame(was, ours) || isSame(ours, theirs)) return theirs;
    if (isSame(was, theirs)) return ours;
    if (isRecord(was) && isRecord(ours) && isRecord(theirs)) {
      const keys = unique([...Object.keys(theirs), ...Object.keys(ours)]);
      const entries = keys.map((key) => [key, merge(was[key], ours[key], theirs[key], [...path, key])]);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    clashes.push(path);
    return ours;
  };
  return { policy: merge(base, edited, saved, []) as Policy, clashes };
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
