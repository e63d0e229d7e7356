import { isSameName } from '@/engine/sql/splice';
import type { TableColumn, Term } from '@/engine/sql/term';
import type { Reading } from './reading';

export interface Expectation {
  /** The outputs that the edited query must have, in order. */
  outputs: readonly { name: string | null; term: Term }[];
  /** What a part of the edited query stands for in the original, where that is not itself. */
  translate?(term: Term): Term | undefined;
  /** The index of an output that must be the same value under another cast. */
  recast?: number;
}

/** Whether an edited query gives the expected columns from the same rows, and names nothing that is gone. */
export function keepsMeaning(before: Reading, after: Reading, expectation: Expectation): boolean {
  const { outputs, translate, recast = -1 } = expectation;
  const ids = new Map<string, number>();
  const [original, edited] = [createNumbering(ids), createNumbering(ids, translate)];
  const describe = (
    number: typeof original,
    columns: Expectation['outputs'],
    { conditions }: Reading,
  ): string => {
    const recastTerm = columns[recast]?.term;
    const compare = (term: Term, isRecast: boolean): number[] =>
      isRecast ? branchesOf(term).map((branch) => number(uncast(branch))) : [number(term)];
    return JSON.stringify([
      columns.map(({ name, term }, at) => [name?.toLowerCase(), compare(term, at === recast)]),
      conditions.map(({ clause, term }) => [clause, compare(term, term === recastTerm)]),
    ]);
  };
  const [was, now] = [outputs[recast]?.term, after.outputs[recast]?.term];
  const isRecast = (branch: Term): boolean =>
    uncast(branch) !== branch && !branchesOf(was ?? branch).some((old) => original(old) === edited(branch));
  if (now && !branchesOf(now).every(isRecast)) return false;
  const missingBefore = new Set(missingIn(before).map(labelOf));
  return (
    describe(original, outputs, before) === describe(edited, after.outputs, after) &&
    [...after.blindSpots].every((reason) => before.blindSpots.has(reason)) &&
    missingIn(after).every((column) => missingBefore.has(labelOf(column)))
  );
}

/** Gives equal terms equal numbers. Terms share their parts, so spelling one out could take forever. */
function createNumbering(
  ids: Map<string, number>,
  translate?: Expectation['translate'],
): (term: Term) => number {
  const known = new Map<Term, number>();
  return function numberOf(written): number {
    const hit = known.get(written);
    if (hit !== undefined) return hit;
    const term = translate?.(written) ?? written;
    const key =
      term.kind === 'call'
        ? `${term.name}(${term.args.map((arg) => numberOf(arg))})`
        : `${term.kind} ${term.kind === 'column' ? labelOf(term) : term.text}`;
    const id = ids.get(key) ?? ids.size;
    ids.set(key, id);
    known.set(written, id);
    return id;
  };
}

const branchesOf = (term: Term): readonly Term[] =>
  term.kind === 'call' && term.name === 'union' ? term.args.flatMap(branchesOf) : [term];

function uncast(term: Term): Term {
  return term.kind === 'call' && term.name === 'cast' && term.args[0] ? uncast(term.args[0]) : term;
}

function missingIn({ uses }: Reading): TableColumn[] {
  return uses.flatMap(({ column: { term } }) =>
    term.kind === 'column' && term.table.columns?.every((name) => !isSameName(name, term.name)) ? term : [],
  );
}

const labelOf = ({ table, name }: TableColumn): string => `${table.name} ${name.toLowerCase()}`;
