import { capitalize } from '@/engine/base/prose';
import type { Comparison, Segment } from '@/engine/findings/finding';
import { ANY_ORDER } from '@/engine/sql/canonical';
import { printTerm } from '@/engine/sql/print';
import { respell } from '@/engine/sql/respell';
import type { Call, Term } from '@/engine/sql/term';
import { abridge, type Marks } from './abridge';
import type { Difference } from './compare-derivations';
import type { Normalizer, Side } from './side';

const MAX_IN_FULL_LENGTH = 300;

/** The smallest parts in which two terms differ. What is only spelled differently is left unmarked. */
export function marksOf(
  { aspect, left, right }: Difference,
  [leftForm, rightForm]: [Normalizer, Normalizer],
): [Marks, Marks] {
  const marks: [Marks, Marks] = [new Map(), new Map()];
  const mark = (how: 'whole' | 'head', ...sides: (readonly (Term | null)[])[]): void => {
    for (const [at, terms] of sides.entries()) for (const term of terms) if (term) marks[at]?.set(term, how);
  };
  const isSame = (a: Term, b: Term | undefined): boolean => b !== undefined && leftForm(a) === rightForm(b);
  const seen = new Set<Term>();

  function descend(a: Term, b: Term): void {
    if (isSame(a, b) || seen.has(a)) return;
    seen.add(a);
    const [x, y] = [respell(a), respell(b)];
    const isOneShape = x.kind === 'call' && y.kind === 'call' && x.args.length === y.args.length;
    if (!isOneShape || x.name === 'interval') mark('whole', [a], [b]);
    else if (x.name !== y.name)
      mark(x.args.every((arg, at) => isSame(arg, y.args[at])) ? 'head' : 'whole', [a], [b]);
    else descendInto(a, b, x, y);
  }

  function descendInto(a: Term, b: Term, x: Call, y: Call): void {
    const [ours, theirs] = ANY_ORDER.has(x.name)
      ? [
          x.args.filter((arg) => !y.args.some((other) => isSame(arg, other))),
          y.args.filter((arg) => !x.args.some((other) => isSame(other, arg))),
        ]
      : [x.args, y.args];
    for (const [at, arg] of ours.entries()) {
      const other = theirs[at];
      if (!other || isSame(arg, other)) continue;
      // Respelling makes up some arguments, such as a shift's amount. What they were made from is marked.
      if (holds(a, arg) && holds(b, other)) descend(arg, other);
      else mark('whole', respelledAway(a, x), respelledAway(b, y));
    }
  }

  if (left && right && aspect !== 'source') descend(left, right);
  if (marks[0].size + marks[1].size === 0) mark('whole', [left], [right]);
  return marks;
}

function holds(term: Term, part: Term): boolean {
  return (
    term.kind === 'call' &&
    term.args.some((arg) => arg === part || (arg.kind === 'call' && arg.args.includes(part)))
  );
}

function respelledAway(term: Term, respelled: Call): Term[] {
  const args = term.kind === 'call' ? term.args.filter((arg) => !respelled.args.includes(arg)) : [];
  return args.length > 0 ? args : [term];
}

/** A term's text, cut where its marks begin and end. */
function segmentsOf(term: Term, marks: Marks): Segment[] {
  const text = printTerm(term);
  const isMarked = new Array<boolean>(text.length).fill(false);
  const paint = (part: Term, start: number): void => {
    const own = printTerm(part);
    const how = marks.get(part);
    isMarked.fill(how !== undefined, start, start + own.length);
    if (how === 'whole' || part.kind !== 'call') return;
    let cursor = own.startsWith(`${part.name}(`) ? part.name.length : 0;
    for (const arg of part.args) {
      const inner = printTerm(arg);
      const at = own.includes(inner, cursor) ? own.indexOf(inner, cursor) : own.indexOf(inner);
      if (at === -1) continue;
      paint(arg, start + at);
      cursor = at + inner.length;
    }
  };
  paint(term, 0);

  const segments: Segment[] = [];
  for (const [at, flag] of isMarked.entries()) {
    const last = segments.at(-1);
    if (last?.isMarked === flag) last.text += text[at];
    else segments.push({ text: text.charAt(at), isMarked: flag });
  }
  return segments;
}

/** Both derivations, row by row: what differs is marked, and what agrees is shown plain. */
export function sideBySide(
  left: Side,
  right: Side,
  differences: readonly Difference[],
  normalizers: [Normalizer, Normalizer],
): Comparison['rows'] {
  const plain = (term: Term | undefined): Segment[] =>
    term ? [{ text: printTerm(term), isMarked: false }] : [];
  const marked = (aspect: Difference['aspect']): Comparison['rows'] =>
    differences
      .filter((difference) => difference.aspect === aspect)
      .map((difference) => {
        const [ours, theirs] = marksOf(difference, normalizers);
        const cellOf = (term: Term | null, marks: Marks): Segment[] => {
          if (!term) return [];
          return printTerm(term).length > MAX_IN_FULL_LENGTH
            ? segmentsOf(...abridge(term, marks))
            : segmentsOf(term, marks);
        };
        return {
          label: capitalize(aspect),
          cells: [cellOf(difference.left, ours), cellOf(difference.right, theirs)],
        };
      });
  const orAgreed = (
    aspect: Difference['aspect'],
    ours: readonly Term[],
    theirs: readonly Term[],
  ): Comparison['rows'] => {
    const rows = marked(aspect);
    const cellOf = (terms: readonly Term[]): Segment[] => [
      { text: terms.map(printTerm).join(', '), isMarked: false },
    ];
    const isEmpty = ours.length === 0 || theirs.length === 0;
    return rows.length > 0 || isEmpty
      ? rows
      : [{ label: capitalize(aspect), cells: [cellOf(ours), cellOf(theirs)] }];
  };
  const theirs = new Map(right.filters.map((filter) => [normalizers[1](filter), filter]));
  const agreed = [...new Map(left.filters.map((filter) => [normalizers[0](filter), filter]))].filter(
    ([form]) => theirs.has(form),
  );

  return [
    ...marked('source'),
    ...orAgreed('expression', [left.term], [right.term]),
    ...marked('filter'),
    ...agreed.map(([form, filter]): Comparison['rows'][number] => ({
      label: 'Filter',
      cells: [plain(filter), plain(theirs.get(form))],
    })),
    ...marked('join'),
    ...orAgreed('grouping', left.keys, right.keys),
  ];
}
