import { placeKey, placeOf } from '@/engine/catalog/place';
import type { Column } from '@/engine/catalog/types';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { printTerm } from '@/engine/sql/print';
import { respell } from '@/engine/sql/respell';
import { apply, conjunctsOf, createRewriter, type Term } from '@/engine/sql/term';
import { memoize, uniqueBy } from '@/engine/util/collections';
import { squash } from '@/engine/util/words';
import { unfold } from './aggregates';
import type { Definition } from './definition';
import { type Deriver, leavesIn } from './derivation';
import { plainFormOf } from './equivalents';
import { anchorsIn, asShift, isClock, isFixedMoment, NOW } from './moments';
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

export type Former = (term: Term) => string;

/** Equal for one column in two states of a catalog. */
export const keyOf = (column: Column): string => placeKey(placeOf(column)).toLowerCase();

export function sideOf(deriver: Deriver, column: Column): Side {
  const derivation = deriver.of(column);
  const { term, conditions: inner } = unfold(derivation.term);
  const conditions = [...derivation.conditions, ...inner].flatMap(conjunctsOf).flatMap(partsOfRange);
  // `where 1 = 1` is there to hang generated conditions from.
  const filters = conditions.filter(
    (condition) => !joinIn(condition) && !/^(true|(\d+) = \2)$/i.test(printTerm(condition)),
  );
  const steps = new Map<Column, Definition>();
  for (const step of deriver.stepsOf(column)) {
    const origin = deriver.originOf(step);
    if (typeof origin !== 'string') steps.set(step, origin);
  }
  return {
    ...{ column, deriver, term, filters, steps },
    joins: conditions.flatMap((condition) => [joinIn(condition)].filter((pair) => pair !== null)),
    keys: derivation.keys,
    leaves: leavesIn([term, ...filters]),
  };
}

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

/** For each side, a function that gives equal text for what means the same on both. Columns count by name. */
export function formersOf(left: Side, right: Side): [Former, Former] {
  const renamed = renamedLeaves(left, right);
  const canonical = createCanonicalizer((leaf) => {
    const column = columnOfLeaf(leaf);
    return squash((column && renamed.get(column)) ?? leaf.name);
  });
  const formerOf = (side: Side, other: Side): Former => {
    const moments = new Set(momentsOf(side, other).map(canonical));
    const isMoment = (part: Term): boolean =>
      isClock(part) || (moments.size > 0 && moments.has(canonical(part)));
    const anchored = createRewriter((part) => (isMoment(part) ? NOW : plainFormOf(asShift(part))));
    return memoize((term: Term) => canonical(anchored(term)));
  };
  return [formerOf(left, right), formerOf(right, left)];
}

/** A column is a moment only where it stands in for the other side's clock. */
function momentsOf(side: Side, other: Side): Term[] {
  const anchorsOf = ({ term, filters }: Side): Term[] => anchorsIn([term, ...filters]);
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

/** The filters of one side that the other lacks. Nothing is later than now, so a bound there is no filter. */
export function filtersBeyond(side: Side, formOf: Former, other: Side, otherFormOf: Former): Term[] {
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
