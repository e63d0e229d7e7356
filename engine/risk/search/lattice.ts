import type { Levels } from './space';

export const UNKNOWN = 0;
export const FAILS = 1;
export const PASSES = 2;
/** It passes, but only by being coarser than an answer that has been found. */
export const NEEDLESS = 3;

/** Every combination of levels as a number, with what is known about it. A finer one has a lower number. */
export class Lattice {
  readonly size: number;
  private readonly states: Uint8Array;
  private readonly strides: number[];
  private known = 0;

  /** `heights` says how many levels each column has. */
  constructor(private readonly heights: readonly number[]) {
    this.strides = heights.map((_, column) => heights.slice(column + 1).reduce((a, b) => a * b, 1));
    this.size = heights.reduce((a, b) => a * b, 1);
    this.states = new Uint8Array(this.size);
  }

  get knownShare(): number {
    return this.known / this.size;
  }

  stateOf(node: number): number {
    return this.states[node] ?? UNKNOWN;
  }

  levelsOf(node: number): Levels {
    return this.heights.map((_, column) => this.levelOf(node, column));
  }

  /** The unsettled nodes that are one level coarser in one column. */
  unknownAbove(node: number): number[] {
    return this.heights
      .map((_, column) => this.neighbour(node, column, 1))
      .filter((next) => next !== -1 && this.stateOf(next) === UNKNOWN);
  }

  /** What fails also fails when finer, and the other states hold for everything coarser. */
  mark(start: number, state: typeof FAILS | typeof PASSES | typeof NEEDLESS): void {
    const pending = [start];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      if (this.stateOf(node) >= state) continue;
      if (this.stateOf(node) === UNKNOWN) this.known++;
      this.states[node] = state;
      for (let column = 0; column < this.heights.length; column++) {
        const next = this.neighbour(node, column, state === FAILS ? -1 : 1);
        if (next !== -1 && this.stateOf(next) < state) pending.push(next);
      }
    }
  }

  /** The node one level coarser (1) or finer (-1) in a column, or -1 past its end. */
  private neighbour(node: number, column: number, direction: 1 | -1): number {
    const level = this.levelOf(node, column) + direction;
    return level < 0 || level === this.heights[column] ? -1 : node + direction * (this.strides[column] ?? 0);
  }

  private levelOf(node: number, column: number): number {
    return Math.floor(node / (this.strides[column] ?? 1)) % (this.heights[column] ?? 1);
  }
}
