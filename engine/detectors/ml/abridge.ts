import { memoize } from '@/engine/base/collections';
import { printTerm } from '@/engine/sql/print';
import { apply, constant, partsIn, type Term } from '@/engine/sql/term';

/** `head` marks a call's own name or operator, and not its arguments. */
export type Marks = Map<Term, 'whole' | 'head'>;

const ELLIPSIS = constant('…');
const MAX_KEPT_LENGTH = 40;

/** A long term with its long unmarked parts left out, so that the marks stay in sight. */
export function abridge(term: Term, marks: Marks): [Term, Marks] {
  const carried: Marks = new Map(marks);
  const holdsMark = memoize(
    (part: Term): boolean => marks.has(part) || (part.kind === 'call' && part.args.some(holdsMark)),
  );
  const shorten = memoize((part: Term): Term => {
    if (part.kind !== 'call' || marks.get(part) === 'whole' || printTerm(part).length <= MAX_KEPT_LENGTH)
      return part;
    if (!holdsMark(part)) return ELLIPSIS;
    const short = apply(part.name, part.args.map(shorten));
    if (marks.has(part)) carried.set(short, 'head');
    return short;
  });
  return [shorten(term), carried];
}

/** The least of a term that shows its first mark. A bare value says little, so it comes with the call that holds it. */
export function excerpt(term: Term, marks: Marks): Term {
  const [mark = term] = marks.keys();
  const holder =
    mark.kind === 'call'
      ? mark
      : [...partsIn(term)].find((part) => part.kind === 'call' && part.args.includes(mark));
  return abridge(holder ?? term, marks)[0];
}
