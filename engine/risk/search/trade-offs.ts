import { collapse, type Population } from '../count/population';
import { utilityOf } from '../ladders/entropy';
import type { Ladder, Rung } from '../ladders/ladder';
import type { OnProgress } from '../progress';
import { assess, type Outcome, type Target } from './assess';
import { searchGreedily } from './greedy';
import { searchOptimally } from './optimal';
import { combinationsIn, type Levels, lossAt, type SearchSpace, topOf } from './space';

const TRADE_OFFS = 4;

export interface TradeOff extends Outcome {
  levels: Levels;
  entropyLoss: number;
  utility: number;
}

export interface Problem extends Target {
  /** One for each of the population's quasi-identifiers. */
  ladders: readonly Ladder[];
  /** For each, the level that it must have, if any. */
  pins: readonly (number | undefined)[];
  searchLimit: number;
}

export interface SearchResult {
  /** Least loss first. Empty if nothing reaches the target. */
  tradeOffs: TradeOff[];
  /** False when there were too many combinations to prove the first the best. */
  isOptimal: boolean;
  combinations: number;
  /** How many of them had to be counted. */
  counted: number;
}

export async function findTradeOffs(
  rows: Population,
  problem: Problem,
  onProgress: OnProgress,
): Promise<SearchResult> {
  const { ladders, pins } = problem;
  const population = collapse(rows);
  const whole = { losses: ladders.map((ladder) => ladder.map(({ loss }) => loss)) };
  // To the search, a pinned column has one level.
  const unpin = (levels: Levels): Levels => levels.map((level, at) => pins[at] ?? level);
  let counted = 0;
  const space: SearchSpace = {
    losses: whole.losses.map((losses, at) => losses.filter((_, level) => (pins[at] ?? level) === level)),
    async passes(levels, done) {
      await onProgress({ label: 'Trying combinations', fraction: done });
      counted++;
      return assess(population, rungsAt(ladders, unpin(levels)), problem).passes;
    },
  };

  const combinations = combinationsIn(space);
  const isExact = combinations <= problem.searchLimit;
  const found = await (isExact ? searchOptimally : searchGreedily)(space, TRADE_OFFS);
  const tradeOffs = found.map(unpin).map((levels): TradeOff => {
    const { suppressedRows, classes, minK } = assess(population, rungsAt(ladders, levels), problem);
    const entropyLoss = lossAt(whole, levels);
    const utility = utilityOf(entropyLoss, lossAt(whole, topOf(whole)));
    return { levels, suppressedRows, classes, minK, entropyLoss, utility };
  });
  return {
    tradeOffs: tradeOffs.sort((a, b) => a.entropyLoss - b.entropyLoss || a.suppressedRows - b.suppressedRows),
    // When the coarsest fails, or the finest passes, there is nothing left to prove.
    isOptimal: isExact || found.every((levels) => levels.every((level) => level === 0)),
    combinations,
    counted,
  };
}

export function rungsAt(ladders: readonly Ladder[], levels: Levels): Rung[] {
  return ladders.map((ladder, at) => ladder[levels[at] ?? 0] ?? ladder[0]);
}
