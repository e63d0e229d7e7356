import { memoizeWeakly } from '@/engine/base/collections';
import { printTerm } from '@/engine/sql/print';
import { respell } from '@/engine/sql/respell';
import { apply, columnsIn, constant, partsIn, type Term } from '@/engine/sql/term';

// Training looks back from each row's own time, or from the date of the run, and serving from the clock.
// A window is the same window whichever it hangs from, so all three are compared as one moment.

export const NOW = constant('now');

const CLOCK = /^(current_(date|timestamp)|localtimestamp|sysdate)$/;
const DAY = /^(\w+ )?'\d{4}-\d\d-\d\d/;

/** The terms that windows and ages are measured from. */
export const anchorsIn = memoizeWeakly((term: Term): Term[] =>
  [...partsIn(term)].map(asShift).flatMap((part) => {
    if (part.kind !== 'call') return [];
    return (part.name === 'shift' ? part.args[0] : part.name === 'elapsed' && part.args[2]) || [];
  }),
);

export function isClock(term: Term): boolean {
  const plain = respell(withoutCast(term));
  if (plain === NOW) return true;
  return plain.kind !== 'column' && CLOCK.test(plain.kind === 'call' ? plain.name : plain.text.toLowerCase());
}

/** The clock, or a date that was written into the SQL when it was compiled. */
export function isFixedMoment(term: Term): boolean {
  const plain = withoutCast(term);
  return isClock(plain) || (plain.kind === 'literal' && DAY.test(plain.text));
}

/** `current_date - 30` counts days. */
export function asShift(term: Term): Term {
  const spelled = respell(term);
  if (spelled.kind !== 'call' || !/^[+-]$/.test(spelled.name)) return spelled;
  const [date, days] = spelled.args;
  const isDays = date && days && columnsIn(days).length === 0 && /^\d+$/.test(printTerm(days));
  return isDays && isFixedMoment(date)
    ? apply('shift', [date, constant(String(Number(spelled.name + printTerm(days)))), constant('day')])
    : spelled;
}

function withoutCast(term: Term): Term {
  const isCast = term.kind === 'call' && /^(cast|date|to_date|timestamp)$/.test(term.name);
  return isCast && term.args[0] ? withoutCast(term.args[0]) : term;
}
