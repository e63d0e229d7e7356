import { digestOf } from '@/engine/base/digest';
import type { Asset } from '@/engine/catalog/types';

/** Stored dismissals and users' scripts hold these ids, so this recipe must never change. */
export function findingId(detector: string, cause: readonly string[]): string {
  return digestOf(JSON.stringify([detector, ...cause])).slice(0, 16);
}

/** An id for each way to name the assets in a cause. The first is the finding's own. */
export function idsOfCause(
  detector: string,
  cause: readonly (string | Asset)[],
  spell: (urn: string, asset: Asset) => string = (urn) => urn,
): string[] {
  const namesOf = (part: string | Asset): string[] =>
    typeof part === 'string' ? [part] : [part.urn, ...part.aliases].map((urn) => spell(urn, part));
  return cause
    .reduce<string[][]>(
      (prefixes, part) => prefixes.flatMap((prefix) => namesOf(part).map((text) => [...prefix, text])),
      [[]],
    )
    .map((spelling) => findingId(detector, spelling));
}
