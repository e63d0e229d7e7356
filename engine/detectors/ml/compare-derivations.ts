import { squash } from '@/engine/base/words';
import type { Column } from '@/engine/catalog/types';
import type { Term } from '@/engine/sql/term';
import { basesBeyond, hasUnknownLeaf, isPrecomputed, mayBeOneValue } from './blind-sides';
import { compareKeys, groupingOf, joinDifferences } from './compare-keys';
import { leavesIn } from './derivation';
import { normalizersOf } from './normalizers';
import { filtersBeyond, keyOf, type Normalizer, type Side } from './side';
import { kinshipOf } from './source-tables';
import { leafOf } from './stated-term';

export interface Difference {
  aspect: 'source' | 'expression' | 'filter' | 'join' | 'grouping';
  /** Null where that side has nothing to set against the other. */
  left: Term | null;
  right: Term | null;
}

export type Uncertainty = 'unknown-expression' | 'unknown-filters' | 'other-form' | 'other-tables';

export type Verdict =
  | { kind: 'same' }
  | { kind: 'unknown'; doubt: Uncertainty }
  | { kind: 'different'; differences: Difference[]; normalizers: [Normalizer, Normalizer] };

/** Whether two columns are computed alike. A difference is reported only where nothing unknown could undo it. */
export function compareDerivations(left: Side, right: Side): Verdict {
  const unknown = (doubt: Uncertainty): Verdict => ({ kind: 'unknown', doubt });
  if (left.column === right.column) return { kind: 'same' };
  if (isPrecomputed(left, right) || isPrecomputed(right, left)) return unknown('unknown-expression');

  const normalizers = normalizersOf(left, right);
  const [leftForm, rightForm] = normalizers;
  const isAlike = leftForm(left.term) === rightForm(right.term);
  if (!isAlike && mayBeOneValue(left, right)) return unknown('other-form');

  const filters = pairFilters(
    filtersBeyond(left, leftForm, right, rightForm),
    filtersBeyond(right, rightForm, left, leftForm),
  );
  if (hasUnknownLeaf(left, right) || hasUnknownLeaf(right, left)) {
    // Whatever lies behind them, two filters that disagree on one column do disagree.
    const differences = isAlike ? filters.filter((filter) => filter.left && filter.right) : [];
    return differences.length > 0
      ? { kind: 'different', differences, normalizers }
      : unknown('unknown-expression');
  }

  const [leftHides, rightHides] = [basesBeyond(left, right), basesBeyond(right, left)];
  const provenFilters = filters.filter(
    (filter) => (filter.left || leftHides.size === 0) && (filter.right || rightHides.size === 0),
  );
  const sources = sourcePairs(left, right);
  const grouping = compareKeys(left, right, normalizers);
  const differences: Difference[] = [
    ...sources.filter(({ kinship }) => kinship === 'different').map(({ difference }) => difference),
    ...(isAlike ? [] : [{ aspect: 'expression', left: left.term, right: right.term } as const]),
    ...provenFilters,
    ...joinDifferences(left, right),
    ...(grouping === 'apart'
      ? [{ aspect: 'grouping', left: groupingOf(left), right: groupingOf(right) } as const]
      : []),
  ];
  if (differences.length > 0) return { kind: 'different', differences, normalizers };

  if (provenFilters.length < filters.length || leftHides.has('stated') || rightHides.has('stated'))
    return unknown('unknown-filters');
  if (grouping === 'finer' || reshapesOf(left) !== reshapesOf(right)) return unknown('other-form');
  return sources.some(({ kinship }) => kinship === 'unsure') ? unknown('other-tables') : { kind: 'same' };
}

/** Filters on the same column are set against each other. */
function pairFilters(left: readonly Term[], right: readonly Term[]): Difference[] {
  const namesIn = (filter: Term): string[] => leavesIn([filter]).map(({ name }) => squash(name));
  const waiting = new Set(right);
  const paired = left.map((filter): Difference => {
    const names = namesIn(filter);
    const partner = [...waiting].find((other) => namesIn(other).some((name) => names.includes(name))) ?? null;
    if (partner) waiting.delete(partner);
    return { aspect: 'filter', left: filter, right: partner };
  });
  return [
    ...paired,
    ...[...waiting].map((filter): Difference => ({ aspect: 'filter', left: null, right: filter })),
  ];
}

/** Values that start in columns of one name, in different tables. */
function sourcePairs(
  left: Side,
  right: Side,
): { kinship: ReturnType<typeof kinshipOf>; difference: Difference }[] {
  const [ours, theirs] = [leavesIn([left.term]), leavesIn([right.term])];
  const lackedBy = (leaves: Column[], others: Column[]): Column[] => {
    const keys = new Set(others.map(keyOf));
    return leaves.filter((leaf) => !keys.has(keyOf(leaf)));
  };
  const candidates = lackedBy(theirs, ours);
  return lackedBy(ours, theirs).flatMap((leaf) => {
    const twin = candidates.find(({ name }) => squash(name) === squash(leaf.name));
    if (!twin) return [];
    const difference = { aspect: 'source', left: leafOf(leaf), right: leafOf(twin) } as const;
    return { kinship: kinshipOf(leaf.asset, twin.asset), difference };
  });
}

function reshapesOf({ steps }: Side): string {
  return [...new Set([...steps.values()].flatMap(({ reshapes }) => reshapes))].sort().join();
}
