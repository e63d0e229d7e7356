import { wordSet, wordsOf } from '@/engine/base/words';
import type { Catalog, Column } from '@/engine/catalog/types';
import { printTerm } from '@/engine/sql/print';
import { respell } from '@/engine/sql/respell';
import { conjunctsOf, constant, partsIn, type Term } from '@/engine/sql/term';
import { type Definition, originsIn, readBy } from './definition';
import type { Flow } from './flows';
import { conditionsWithin } from './rows';

/** A catalog may state a LAG and leave out its window. */
const BARE_LAG = /^lag\s*\([^(),]*(?:,\s*[1-9][^()]*)?\)(?:\s+as\s+\S+)?$/i;
const TIME_WORDS = wordSet('at date day dt month on period quarter time timestamp ts week year');

/** The part of a hop that takes its source from an earlier time, or null if it may take the present value. */
export function lagIn(catalog: Catalog, { from, to, edge, condition }: Flow): Term | null {
  const definition = originsIn(catalog)(to);
  if (BARE_LAG.test(edge.expression ?? '') && !condition) return constant(edge.expression ?? '');
  if (typeof definition === 'string') return null;
  const used = condition ?? definition.term;
  const reads = (term: Term): boolean => readBy(definition, [term]).includes(from);
  const bounds = [...definition.passed, ...conditionsWithin(used)].flatMap((term) =>
    conjunctsOf(respell(term)),
  );
  const bound = bounds.find((term) => keepsEarlierRows(term, from, definition));
  if (bound) return bound;

  // One use of the present value undoes any number of lagged ones, as in `y - lag(y)`.
  const open = partsIn(used, (part) => !looksBack(part));
  const isPresentRead = [...open].some((part) => part.kind === 'column' && reads(part));
  return isPresentRead ? null : ([...open].find((part) => looksBack(part) && reads(part)) ?? null);
}

/** LAG, or a window that ends before the current row. In descending order, both look ahead. */
function looksBack(term: Term): boolean {
  if (term.kind !== 'call') return false;
  const [call, ...clauses] = term.name === 'over' ? term.args : [];
  const argsOf = (name: RegExp): readonly Term[] =>
    clauses.flatMap((clause) => (clause.kind === 'call' && name.test(clause.name) ? clause.args : []));
  const [[order], [, end]] = [argsOf(/^order by$/), argsOf(/ between$/)];
  if (!call || (order && /\bdesc\b/.test(printTerm(order)))) return false;
  const offset = call.kind === 'call' && call.name === 'lag' ? (call.args[1] ?? constant('1')) : null;
  if (offset) return !/^(0|-\d+)$/.test(printTerm(offset));
  return end !== undefined && /^(?!0 ).* preceding$/.test(printTerm(end));
}

/** A condition such as `past.month < this.month`, or `past.day = this.day - interval 7 day`. */
function keepsEarlierRows(condition: Term, source: Column, definition: Definition): boolean {
  const comparison = respell(condition);
  if (comparison.kind !== 'call') return false;
  const [left, right] = comparison.args.map(movementOf);
  if (!left || !right) return false;
  const timesIn = (term: Term): Column[] => readBy(definition, [term]).filter(isTime);
  const isBefore = (own: Movement, other: Movement, isStrict: boolean): boolean =>
    timesIn(own.base).some(({ asset }) => asset === source.asset) &&
    (own.by > other.by || (isStrict && own.by === other.by && timesIn(other.base).length > 0));
  if (comparison.name === '=') return isBefore(left, right, false) || isBefore(right, left, false);
  return /^<=?$/.test(comparison.name) && isBefore(left, right, comparison.name === '<');
}

interface Movement {
  base: Term;
  /** -1 for back in time, 1 for forward. */
  by: number;
}

function movementOf(term: Term): Movement {
  const moved = respell(term);
  const [base, amount] = moved.kind === 'call' && /^(shift|[+-])$/.test(moved.name) ? moved.args : [];
  const by = amount?.kind === 'literal' ? Math.sign(Number(amount.text)) : 0;
  return base && by
    ? { base, by: moved.kind === 'call' && moved.name === '-' ? -by : by }
    : { base: term, by: 0 };
}

function isTime({ type, nativeType, name }: Column): boolean {
  return type === 'date' || /date|time/i.test(nativeType ?? '') || TIME_WORDS.has(wordsOf(name).at(-1) ?? '');
}
