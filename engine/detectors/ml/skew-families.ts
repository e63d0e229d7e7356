import { isPresent, memoize, unique } from '@/engine/base/collections';
import type { Asset } from '@/engine/catalog/types';
import type { Term } from '@/engine/sql/term';
import { leavesIn } from './derivation';
import { signatureOf } from './describe-difference';
import { marksOf } from './mark-difference';
import { featureTableOf } from './models';
import type { Skew } from './skews';

export interface SkewFamily {
  cause: (string | Asset)[];
  skews: [Skew, ...Skew[]];
}

/** One wrong window skews every feature of its table, and of each table built on that. They are one finding. */
export function familiesOf(skews: readonly Skew[]): SkewFamily[] {
  const byKey = new Map<string, SkewFamily>();
  const causes = new Set<string>();
  let numbered = 0;
  const numberOf = memoize((_: Term) => ++numbered);

  for (const skew of skews) {
    const cause = causeOf(skew);
    const written = writtenPartsOf(skew).map(numberOf).join();
    const keys = [
      cause.join() + signatureOf(skew.differences, skew.normalizers),
      ...(written ? [written] : []),
    ];
    const known = keys.map((key) => byKey.get(key)).find(isPresent);
    const family = known ?? {
      cause: causes.has(cause.join()) ? [...cause, skew.offline, skew.online] : cause,
      skews: [skew],
    };
    if (known) known.skews.push(skew);
    else causes.add(cause.join());
    for (const key of keys) byKey.set(key, byKey.get(key) ?? family);
  }
  return unique(byKey.values());
}

/** The two feature tables, and the root columns of what differs. Neither a staging model nor a new window changes it. */
function causeOf({ offline, online, differences }: Skew): string[] {
  const roots = leavesIn(differences.flatMap(({ left, right }) => [left, right]).filter(isPresent));
  return [
    featureTableOf(offline),
    featureTableOf(online),
    ...unique(roots.map(({ name }) => name.toLowerCase())).sort(),
  ];
}

/** The pieces of SQL that differ. Derivations share the very terms of a statement that they both pass through. */
function writtenPartsOf({ differences, normalizers }: Skew): Term[] {
  const parts = differences.flatMap((difference) => {
    const [offline, online] = marksOf(difference, normalizers);
    return [...(online.size > 0 ? online : offline).keys()];
  });
  return parts.some(({ kind }) => kind === 'column') ? [] : parts;
}
