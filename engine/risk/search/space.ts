/** A level for each column. */
export type Levels = readonly number[];

/**
 * Both searches rest on two facts: raising a level never lowers the loss, and never makes a passing
 * combination fail.
 */
export interface SearchSpace {
  /** For each column, the loss at each of its levels. */
  losses: readonly (readonly number[])[];
  /** Whether the combination reaches the target. `done` says how far the search has come, from 0 to 1. */
  passes(levels: Levels, done: number): Promise<boolean>;
}

export function combinationsIn({ losses }: Pick<SearchSpace, 'losses'>): number {
  return losses.reduce((product, { length }) => product * length, 1);
}

export function lossAt({ losses }: Pick<SearchSpace, 'losses'>, levels: Levels): number {
  return losses.reduce((sum, column, at) => sum + (column[levels[at] ?? 0] ?? 0), 0);
}

export function topOf({ losses }: Pick<SearchSpace, 'losses'>): Levels {
  return losses.map(({ length }) => length - 1);
}

/** Whether `a` is nowhere coarser than `b`. */
export function isFiner(a: Levels, b: Levels): boolean {
  return a.every((level, at) => level <= (b[at] ?? 0));
}
