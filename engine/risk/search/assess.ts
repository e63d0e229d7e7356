import { type Coded, countDistinct, countPeople, groupRows, tally } from '../count/grouping';
import type { Population } from '../count/population';
import type { Rung } from '../ladders/ladder';

export interface Target {
  k: number;
  /** Applies where there is a sensitive column. */
  l: number;
  /** The largest share of rows that may be left out. */
  maxSuppression: number;
}

/** What is left when the groups that miss the target are taken out. */
export interface Outcome {
  suppressedRows: number;
  classes: number;
  minK: number;
}

export interface Assessment extends Outcome {
  passes: boolean;
  groups: Coded;
  /** For each group, 1 if it stays. */
  isKept: Uint8Array;
}

/** Groups the rows with each quasi-identifier at its rung. */
export function assess(population: Population, rungs: readonly Rung[], target: Target): Assessment {
  const { length, quasiIdentifiers, person, sensitive, weights } = population;
  const keys = quasiIdentifiers.map(({ codes }, at) => ({
    codes,
    recode: rungs[at]?.recode,
    cardinality: rungs[at]?.labels.length ?? 0,
  }));
  const groups = groupRows(keys, length);
  const rows = tally(groups, weights);
  const sizes = person ? countPeople(groups, person) : rows;
  const varieties = sensitive && countDistinct(groups, sensitive);

  const isKept = new Uint8Array(groups.cardinality);
  let [allRows, suppressedRows, classes, minK] = [0, 0, 0, Number.POSITIVE_INFINITY];
  for (let group = 0; group < groups.cardinality; group++) {
    const size = sizes[group] ?? 0;
    allRows += rows[group] ?? 0;
    if (size >= target.k && (varieties?.[group] ?? target.l) >= target.l) {
      isKept[group] = 1;
      classes++;
      minK = Math.min(minK, size);
    } else suppressedRows += rows[group] ?? 0;
  }
  // An empty file is no fix, whatever may be suppressed.
  const passes = classes > 0 && suppressedRows / allRows <= target.maxSuppression;
  return { passes, suppressedRows, classes, minK, groups, isKept };
}
