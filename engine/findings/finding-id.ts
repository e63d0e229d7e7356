import { digestOf } from '@/engine/util/digest';

/** Stored dismissals and users' scripts hold these ids, so this recipe must never change. */
export function findingId(detector: string, cause: readonly string[]): string {
  return digestOf(JSON.stringify([detector, ...cause])).slice(0, 16);
}
