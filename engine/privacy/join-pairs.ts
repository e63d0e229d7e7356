import { compareText, groupBy, memoize } from '@/engine/base/collections';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Exceptions } from '@/engine/policy/exceptions';
import { type Fact, familiesOf, weightOf } from './convergences';

/** A table that looks fine by itself, with the key by which it could be joined. */
export interface Side {
  asset: Asset;
  key: Column;
  /** Where its key starts. */
  root: Column;
  /** What was mixed into the key before it was hashed. Only keys with the same salt can be joined. */
  salt: string;
  /** Without amounts and dates. */
  facts: Fact[];
}

export type SidePair = [Side, Side];

/** The facts of one side whose families the other lacks. */
export function addedBy(side: Side, other: Side): Fact[] {
  const known = familiesOf(other.facts);
  return side.facts.filter(({ family }) => !known.includes(family));
}

/** Whether each side adds a family in its exact form. */
export function isExact([a, b]: SidePair): boolean {
  return [addedBy(a, b), addedBy(b, a)].every((facts) => facts.some(({ isCoarse }) => !isCoarse));
}

/**
 * Gives each side that has one its most telling partner, and returns the pairs, most telling first.
 * Sides with the same families stand in for each other, so the work grows with the sides and not with their pairs.
 */
export function createPairer(catalog: Catalog, exceptions: Exceptions): (sides: Side[]) => SidePair[] {
  // Many sides try the same partner, so it is the partner's relatives that are looked up.
  const ancestorsOf = memoize((asset: Asset) => walk([asset], (step) => catalog.sourcesOf(step)));
  const descendantsOf = memoize((asset: Asset) => walk([asset], (step) => catalog.readersOf(step)));
  const arePartners = ({ asset: a, salt }: Side, { asset: b, salt: otherSalt }: Side): boolean =>
    salt === otherSalt &&
    !descendantsOf(b).has(a) &&
    !ancestorsOf(b).has(a) &&
    !exceptions.suppressesPair(a, b);

  return (sides) => {
    // Nearest the source first, since that is where a fix reaches every copy.
    const ordered = sides.toSorted(
      (a, b) => Number(b.key === b.root) - Number(a.key === a.root) || compareText(a.asset.urn, b.asset.urn),
    );
    const kinds = [...groupBy(ordered, kindOf).values()];
    const scored = kinds.flatMap((own) => {
      const partners = kinds
        .map((others) => ({ others, score: own[0] && others[0] ? scoreOfPair([own[0], others[0]]) : 0 }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score);
      return own.flatMap((side): { pair: SidePair; score: number }[] => {
        for (const { others, score } of partners) {
          const partner = others.find((other) => arePartners(side, other));
          if (partner) return [{ pair: [side, partner], score }];
        }
        return [];
      });
    });
    return scored.sort((a, b) => b.score - a.score).map(({ pair }) => pair);
  };
}

/** Zero, unless each side adds a family. */
function scoreOfPair(pair: SidePair): number {
  const [a, b] = pair;
  const added = [addedBy(a, b), addedBy(b, a)];
  if (added.some(({ length }) => length === 0)) return 0;
  const weights = [...groupBy(added.flat(), ({ family }) => family).values()].map((facts) =>
    Math.max(...facts.map(weightOf)),
  );
  return weights.reduce((sum, weight) => sum + weight, isExact(pair) ? 100 : 0);
}

function kindOf({ facts }: Side): string {
  return [...new Set(facts.map((fact) => `${fact.family} ${weightOf(fact)}`))].sort().join();
}
