import { gather, isPresent, memoizeWeakly, uniqueBy } from '@/engine/base/collections';
import { placeKey, placeOf } from '@/engine/catalog/place';
import type { Column } from '@/engine/catalog/types';
import { respell } from '@/engine/sql/respell';
import { apply, columnsIn, conjunctsOf, type Term } from '@/engine/sql/term';
import { aggregatesIn, unfold } from './aggregates';
import type { Definition } from './definition';
import { type Deriver, leavesIn } from './derivation';
import { columnOfLeaf } from './stated-term';

/** One of two derivations that are being compared. */
export interface Side {
  column: Column;
  deriver: Deriver;
  term: Term;
  /** Without the equalities that only join tables on their keys, which are in `joins`. */
  filters: Term[];
  joins: [Column, Column][];
  keys: readonly Term[];
  /** Where its value and its filters start. */
  leaves: Column[];
  /** The columns on the way that have a definition. */
  steps: Map<Column, Definition>;
}

export type Normalizer = (term: Term) => string;

/** Equal for one column in two states of a catalog. */
export const keyOf = memoizeWeakly((column: Column): string => placeKey(placeOf(column)).toLowerCase());

export function sideOf(deriver: Deriver, column: Column): Side {
  const derivation = deriver.of(column);
  const { term, conditions: inner } = unfold(derivation.term);
  const conditions = gather([...derivation.conditions, ...inner], partsOf);
  const filters = conditions.filter((condition) => !joinIn(condition));
  const steps = new Map<Column, Definition>();
  for (const step of deriver.stepsOf(column)) {
    const origin = deriver.originOf(step);
    if (typeof origin !== 'string') steps.set(step, origin);
  }
  return {
    ...{ column, deriver, term, filters, steps },
    joins: conditions.map(joinIn).filter(isPresent),
    keys: derivation.keys,
    leaves: leavesIn([term, ...filters]),
  };
}

/** Without those that name no column, such as the `1 = 1` that generated conditions hang from. */
const partsOf = memoizeWeakly((condition: Term): Term[] =>
  conjunctsOf(condition)
    .flatMap(partsOfRange)
    .filter((part) => columnsIn(part).length + aggregatesIn(part).length > 0),
);

/** BETWEEN is two conditions, and NOT IN is one for each value. */
function partsOfRange(condition: Term): Term[] {
  const [list] = condition.kind === 'call' && condition.name === 'not' ? condition.args : [];
  const [operand, ...values] = list?.kind === 'call' && list.name === 'in' ? list.args : [];
  if (operand && values.every(({ kind }) => kind === 'literal'))
    return values.map((value) => apply('<>', [operand, value]));
  return condition.kind === 'call' && condition.name === 'between'
    ? conjunctsOf(respell(condition))
    : [condition];
}

function joinIn(condition: Term): [Column, Column] | null {
  if (condition.kind !== 'call' || condition.name !== '=') return null;
  const [a, b] = condition.args.map((arg) => (arg.kind === 'column' ? columnOfLeaf(arg) : undefined));
  return a && b && (a === b || a.asset !== b.asset) ? [a, b] : null;
}

/** The filters of one side that the other lacks. Nothing is later than now, so a bound there is no filter. */
export function filtersBeyond(side: Side, formOf: Normalizer, other: Side, otherFormOf: Normalizer): Term[] {
  const shared = new Set(other.filters.map(otherFormOf));
  const isUpToNow = (form: string): boolean => /^<=?\(.*, now\)$/.test(form);
  const isWindowed = side.filters.some((filter) => formOf(filter).includes('shift(now'));
  return uniqueBy(side.filters, formOf).filter(
    (filter) =>
      !shared.has(formOf(filter)) && !(isWindowed && isUpToNow(formOf(filter)) && leavesShared(filter, side)),
  );
}

/** Whether another filter of the side bounds the same column, as the two ends of a window do. */
function leavesShared(filter: Term, { filters }: Side): boolean {
  const others = new Set(leavesIn(filters.filter((other) => other !== filter)));
  return leavesIn([filter]).every((leaf) => others.has(leaf));
}
