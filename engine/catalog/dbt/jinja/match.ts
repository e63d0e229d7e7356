import type { Span } from '@/engine/sql/syntax';
import type { Part } from './template';

export type Leaf = Extract<Part, { span: Span }>;

/** Where a leaf of the template lies in the text. */
export interface Placement {
  leaf: Leaf;
  start: number;
  end: number;
}

/** One way in which the template so far can have written the text so far. */
interface Attempt {
  at: number;
  /** Any amount of text may follow `at`. */
  isOpen: boolean;
  /** How much of the text the template spells out. */
  score: number;
  /** Settles a tie. */
  lean: number;
  last: Placement | null;
  earlier: Attempt | null;
}

export interface Matching {
  text: string;
  /** Its exact text, or a function that finds where it ends. Undefined where it can write anything. */
  shapeOf(leaf: Leaf): string | ((start: number) => number | undefined) | undefined;
  /** Whether a tie goes to the latest placements, or to the earliest. */
  prefers: 'late' | 'early';
}

/** The reading of `text` that the template's own words explain the most of. Null if it cannot have written it. */
export function matchTemplate(parts: readonly Part[], matching: Matching): Placement[] | null {
  const start: Attempt = { at: 0, isOpen: false, score: 0, lean: 0, last: null, earlier: null };
  const finished = follow(parts, [start], matching).filter(
    ({ at, isOpen }) => isOpen || at === matching.text.length,
  );
  if (finished.length === 0) return null;
  const placements: Placement[] = [];
  for (let step: Attempt | null = finished.reduce(better); step?.last; step = step.earlier)
    placements.push(step.last);
  return placements.reverse();
}

function follow(parts: readonly Part[], from: Attempt[], matching: Matching): Attempt[] {
  return parts.reduce((attempts, part) => {
    if (attempts.length === 0) return attempts;
    if (part.kind === 'choice')
      return fittest(part.branches.flatMap((branch) => follow(branch, attempts, matching)));
    return part.kind === 'loop' ? repeat(part.body, attempts, matching) : place(part, attempts, matching);
  }, from);
}

function repeat(body: readonly Part[], from: Attempt[], matching: Matching): Attempt[] {
  let all = from;
  for (let fresh = from; fresh.length > 0; ) {
    const known = new Set(all);
    all = fittest([...all, ...follow(body, fresh, matching)]);
    fresh = all.filter((attempt) => !known.has(attempt));
  }
  return all;
}

function place(leaf: Leaf, from: Attempt[], { text, shapeOf, prefers }: Matching): Attempt[] {
  const shape = shapeOf(leaf);
  if (shape === '') return from;
  const isLiteral = typeof shape === 'string';
  if (shape === undefined || (!isLiteral && from.some(({ isOpen }) => isOpen)))
    return fittest(from.map((attempt) => ({ ...attempt, isOpen: true })));

  const placed: Attempt[] = [];
  const extend = (earlier: Attempt, start: number, end: number): void => {
    const lean = earlier.lean + (prefers === 'late' ? 1 : -1) * (start + leaf.span[0]);
    const score = earlier.score + (isLiteral ? end - start : 1);
    placed.push({ at: end, isOpen: false, score, lean, last: { leaf, start, end }, earlier });
  };
  for (const attempt of from.filter(({ isOpen }) => !isOpen)) {
    const { at } = attempt;
    const end = isLiteral ? text.startsWith(shape, at) && at + shape.length : shape(at);
    if (end) extend(attempt, at, end);
  }
  const open = from.filter(({ isOpen }) => isOpen);
  if (isLiteral && open[0]) {
    for (let at = text.indexOf(shape, open[0].at); at !== -1; at = text.indexOf(shape, at + 1))
      extend(open.findLast((attempt) => attempt.at <= at) ?? open[0], at, at + shape.length);
  }
  return fittest(placed);
}

/** In order, without those that another makes needless: one at the same place, or an open one before them. */
function fittest(attempts: readonly Attempt[]): Attempt[] {
  const closed = new Map<number, Attempt>();
  const open: Attempt[] = [];
  for (const attempt of attempts.toSorted((a, b) => a.at - b.at)) {
    const rival = attempt.isOpen ? open.at(-1) : closed.get(attempt.at);
    if (rival && better(rival, attempt) === rival) continue;
    if (!attempt.isOpen) closed.set(attempt.at, attempt);
    else open.splice(rival?.at === attempt.at ? -1 : open.length, 1, attempt);
  }
  return [...closed.values(), ...open];
}

/** The first, where they are as good. */
function better(a: Attempt, b: Attempt): Attempt {
  return b.score > a.score || (b.score === a.score && b.lean > a.lean) ? b : a;
}
