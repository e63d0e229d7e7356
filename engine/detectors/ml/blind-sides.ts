import { unique } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import { type Call, partsIn, type Term } from '@/engine/sql/term';
import { aggregatesIn } from './aggregates';
import { leavesIn } from './derivation';
import { keyOf, type Side } from './side';
import { WORDS } from './stated-term';

// The ways in which two derivations can look different, and yet be the same.

const PLAIN_AGGREGATE = /^(sum|avg|min|max|median)$/;

/** It starts in a table of its own where the work may already have been done, by code that no lineage shows. */
export function isPrecomputed(side: Side, other: Side): boolean {
  const [own, theirs] = [leavesIn([side.term]), leavesIn([other.term])];
  const tables = new Set(other.leaves.map(({ asset }) => asset.urn));
  if (own.length === 0 || own.some(({ asset }) => tables.has(asset.urn))) return false;
  const isBare = (it: Side): boolean => it.term.kind === 'column';
  if (isBare(side) && isBare(other) && side.filters.length + other.filters.length === 0) return true;
  if (side.steps.size === 0) return true;
  const names = new Set(theirs.map(({ name }) => squash(name)));
  const isUnrelated = own.every(({ name }) => !names.has(squash(name)));
  const lacksAggregate = aggregatesIn(side.term).length === 0 && aggregatesIn(other.term).length > 0;
  return lacksAggregate || (isUnrelated && isBare(side));
}

/** A window, a subquery and a grouping can compute one value, and free text can say one thing in many ways. */
export function mayBeOneValue(left: Side, right: Side): boolean {
  const callsIn = ({ term }: Side, name: RegExp): Call[] =>
    [...partsIn(term)].filter((part): part is Call => part.kind === 'call' && name.test(part.name));
  const differIn = (name: RegExp, textOf: (call: Call) => string): boolean =>
    unique(callsIn(left, name).map(textOf)).sort().join() !==
    unique(callsIn(right, name).map(textOf)).sort().join();
  if (differIn(new RegExp(`^${WORDS}$`), ({ args }) => args.map(wordOf).join(' '))) return true;
  if (!differIn(/^(over|select)$/, ({ name }) => name)) return false;

  const isOneAggregateEach = [left, right].every((side) => callsIn(side, PLAIN_AGGREGATE).length === 1);
  if (isOneAggregateEach && differIn(PLAIN_AGGREGATE, ({ name }) => name)) return false;
  return !readsMore(left, right) && !readsMore(right, left);
}

/** Whether its value is made from a column that the other side reads nowhere. */
function readsMore({ term }: Side, other: Side): boolean {
  const names = new Set(other.leaves.map(({ name }) => squash(name)));
  return [...partsIn(term, ({ name }) => !/^(given|partition by|order by)$/.test(name))].some(
    (part) => part.kind === 'column' && !names.has(squash(part.name)),
  );
}

/** Free text differs for certain only in a number, or in a well-known aggregate. */
function wordOf(word: Term): string {
  if (word.kind === 'column') return squash(word.name);
  return word.kind === 'literal'
    ? word.text.replace(/^(\d+(\.\d+)?|sum|avg|min|max|count|median)$/, '#')
    : '';
}

export function hasUnknownLeaf({ leaves, deriver }: Side, other: Side): boolean {
  const shared = new Set(other.leaves.map(keyOf));
  return leaves.some((leaf) => deriver.originOf(leaf) === 'unknown' && !shared.has(keyOf(leaf)));
}

/** How the steps that only this side takes are known, where it is not from SQL. Such a step may filter unseen. */
export function basesBeyond({ steps }: Side, other: Side): Set<string> {
  const shared = new Set(
    [...other.steps].filter(([, { basis }]) => basis !== 'sql').map(([step]) => keyOf(step)),
  );
  return new Set(
    [...steps].flatMap(([step, { basis }]) => (basis === 'sql' || shared.has(keyOf(step)) ? [] : basis)),
  );
}
