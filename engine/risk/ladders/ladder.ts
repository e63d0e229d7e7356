import { firstRows, takeRows, tally } from '../count/grouping';
import { entropyLoss } from './entropy';
import type { Step } from './steps';

/** A column's different values, and how many rows have each. A value's index is its code. */
export interface Vocabulary {
  values: readonly string[];
  counts: Int32Array;
}

/** A step, and what it turns the value with each code into. */
export interface Generaliser {
  step: Step;
  labelOf(code: number): string;
}

export interface Rung {
  step: Step;
  labels: readonly string[];
  /** For each code, the index of its label. */
  recode: Int32Array;
  loss: number;
}

/** A rung's index is its level. Level 0 keeps the column as it is, and each level only merges the one below. */
export type Ladder = readonly [Rung, ...Rung[]];

export function buildLadder(
  { values, counts }: Vocabulary,
  generalisers: readonly Generaliser[],
  isWorthwhile: (rung: Rung, below: Rung) => boolean = () => true,
): Ladder {
  let top: Rung = { step: { kind: 'keep' }, labels: values, recode: counts.map((_, code) => code), loss: 0 };
  const ladder: [Rung, ...Rung[]] = [top];
  for (const generaliser of generalisers) {
    const rung = climb(top, generaliser, counts);
    if (!isWorthwhile(rung, top)) continue;
    ladder.push(rung);
    top = rung;
  }
  return ladder;
}

/** One value speaks for all that share its label, so a rung can never split what the one below has merged. */
function climb(below: Rung, { step, labelOf }: Generaliser, counts: Int32Array): Rung {
  const indexes = new Map<string, number>();
  const parents = firstRows({ codes: below.recode, cardinality: below.labels.length }).map((code) => {
    const label = labelOf(code);
    if (!indexes.has(label)) indexes.set(label, indexes.size);
    return indexes.get(label) ?? 0;
  });
  const merged = takeRows({ codes: parents, cardinality: indexes.size }, below.recode);
  const loss = indexes.size === below.labels.length ? below.loss : entropyLoss(counts, tally(merged, counts));
  return { step, labels: [...indexes.keys()], recode: merged.codes, loss };
}
