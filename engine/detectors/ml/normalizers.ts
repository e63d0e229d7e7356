import { gather, memoize, memoizeWeakly, unique } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import type { Column } from '@/engine/catalog/types';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { createRewriter, type Term } from '@/engine/sql/term';
import { type Deriver, leavesIn } from './derivation';
import { plainFormOf } from './equivalents';
import { anchorsIn, asShift, isClock, isFixedMoment, NOW } from './moments';
import type { Normalizer, Side } from './side';
import { columnOfLeaf } from './stated-term';

/** For each side, a function that gives equal text for what means the same on both. Columns count by name. */
export function normalizersOf(left: Side, right: Side): [Normalizer, Normalizer] {
  const renamed = renamedLeaves(left, right);
  const normalizerOf = (side: Side, other: Side): Normalizer => {
    const moments = unique(momentsOf(side, other).map(byName)).sort();
    if (side === right && renamed.size > 0) return createNormalizer(moments, renamed);
    // The features of a table share their filters, which a normalizer that they share has already read.
    return sharedNormalizers(side.deriver)(JSON.stringify(moments));
  };
  return [normalizerOf(left, right), normalizerOf(right, left)];
}

const byName = createCanonicalizer(({ name }) => squash(name));
const sharedNormalizers = memoizeWeakly((_: Deriver) =>
  memoize((moments: string) => createNormalizer(JSON.parse(moments), new Map())),
);

function createNormalizer(moments: readonly string[], renamed: ReadonlyMap<Column, string>): Normalizer {
  const canonical = createCanonicalizer((leaf) => {
    const column = columnOfLeaf(leaf);
    return squash((column && renamed.get(column)) ?? leaf.name);
  });
  const isMoment = (part: Term): boolean =>
    isClock(part) || (moments.length > 0 && moments.includes(byName(part)));
  const anchored = createRewriter((part) => (isMoment(part) ? NOW : plainFormOf(asShift(part))));
  return (term) => canonical(anchored(term));
}

/** A column is a moment only where it stands in for the other side's clock. */
function momentsOf(side: Side, other: Side): Term[] {
  const anchorsOf = ({ term, filters }: Side): readonly Term[] => gather([term, ...filters], anchorsIn);
  const otherNames = new Set(other.leaves.map(({ name }) => squash(name)));
  const standsIn = (anchor: Term): boolean => {
    const leaves = leavesIn([anchor]);
    return leaves.length > 0 && leaves.every(({ name }) => !otherNames.has(squash(name)));
  };
  const hasClock = anchorsOf(other).some(isFixedMoment);
  return anchorsOf(side).filter((anchor) => isFixedMoment(anchor) || (hasClock && standsIn(anchor)));
}

/** A stream's `amt`, staged as `amount`, is the warehouse's `amount`. Gives the right side's leaves the left's names. */
function renamedLeaves(left: Side, right: Side): Map<Column, string> {
  const strangersOf = (side: Side, other: Side): Column[] => {
    const tables = new Set(other.leaves.map(({ asset }) => asset.urn));
    const names = new Set(other.leaves.map(({ name }) => squash(name)));
    return side.leaves.filter(({ asset, name }) => !tables.has(asset.urn) && !names.has(squash(name)));
  };
  const namesOf = ({ steps, deriver, column }: Side, leaf: Column): string[] =>
    [leaf, ...[...steps.keys()].filter((step) => step !== column && isLeaf(deriver.of(step).term, leaf))].map(
      ({ name }) => squash(name),
    );
  const candidates = strangersOf(left, right);
  return new Map(
    strangersOf(right, left).flatMap((leaf) => {
      const names = namesOf(right, leaf);
      const twin = candidates.find((candidate) =>
        namesOf(left, candidate).some((name) => names.includes(name)),
      );
      return twin ? [[leaf, twin.name] as const] : [];
    }),
  );
}

function isLeaf(term: Term, column: Column): boolean {
  return term.kind === 'column' && columnOfLeaf(term) === column;
}
