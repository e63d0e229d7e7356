import {
  groupsIn,
  type Histogram,
  isWorthwhile,
  POWERS_OF_TEN,
  rowsIn,
  STEPS_BY_FORM,
} from '@/engine/risk/ladders/choose-steps';
import { entropyLoss } from '@/engine/risk/ladders/entropy';
import { type CombinationCounter, combinationsQuery } from './combinations';
import type { TableColumn } from './describe-table';
import type { BlindStep } from './dialect';
import type { Subject } from './question';

export interface CountedRung {
  step: BlindStep;
  loss: number;
}

type HistogramAt = (step: BlindStep) => Histogram | undefined;

const KEEP: BlindStep = { kind: 'keep' };
const DROP: BlindStep = { kind: 'drop' };

/**
 * The ladders that the same rows would have in a file. One query counts each column alone. Where those counts
 * choose steps that it did not weigh, as they do for bands and rare values, a second weighs them.
 */
export async function countLadders(subject: Subject, count: CombinationCounter): Promise<CountedRung[][]> {
  const { columns } = subject;
  const counted = new Map<string, Histogram>();
  const keyOf = (column: TableColumn, step: BlindStep): string => JSON.stringify([column.name, step]);
  const histogramsOf =
    (column: TableColumn): HistogramAt =>
    (step) =>
      counted.get(keyOf(column, changesNothing(step, column) ? KEEP : step));

  const countAlone = async (stepsOf: (column: TableColumn) => BlindStep[]): Promise<void> => {
    const asked = columns.flatMap((column) =>
      stepsOf(column)
        .filter((step) => !changesNothing(step, column) && !counted.has(keyOf(column, step)))
        .map((step) => ({ column, step })),
    );
    if (asked.length === 0) return;
    const alone = asked.map(({ column, step }) => columns.map((other) => (other === column ? step : DROP)));
    const histograms = await count(combinationsQuery({ ...subject, person: null, sensitive: null }, alone));
    for (const [at, { column, step }] of asked.entries())
      counted.set(keyOf(column, step), histograms[at] ?? []);
  };

  await countAlone((column) => [KEEP, ...firstStepsOf(column)]);
  await countAlone((column) => chosenSteps(column, histogramsOf(column)));
  return columns.map((column) => ladderOf(column, histogramsOf(column)));
}

function firstStepsOf({ form }: TableColumn): BlindStep[] {
  if (form === 'number') return POWERS_OF_TEN.map((width) => ({ kind: 'band', width }));
  return form === 'category' ? [] : STEPS_BY_FORM[form]();
}

function chosenSteps({ form }: TableColumn, histogramAt: HistogramAt): BlindStep[] {
  return STEPS_BY_FORM[form]({
    values: histogramAt(KEEP) ?? [],
    inBands: (width) => histogramAt({ kind: 'band', width }) ?? [],
  });
}

/** Whole numbers need not be counted in bands of 1 or less. */
function changesNothing(step: BlindStep, { nativeType }: TableColumn): boolean {
  return step.kind === 'band' && step.width <= 1 && /^(tiny|small|medium|big)?int/i.test(nativeType ?? '');
}

function ladderOf(column: TableColumn, histogramAt: HistogramAt): CountedRung[] {
  const before = histogramAt(KEEP) ?? [];
  const ladder: CountedRung[] = [{ step: KEEP, loss: 0 }];
  let below = before;
  for (const step of [...chosenSteps(column, histogramAt), DROP]) {
    const after = step === DROP ? [{ size: rowsIn(before), groups: 1 }] : (histogramAt(step) ?? below);
    if (!isWorthwhile(step, groupsIn(after), groupsIn(below))) continue;
    ladder.push({ step, loss: entropyLoss(sizesIn(before), sizesIn(after)) });
    below = after;
  }
  return ladder;
}

function* sizesIn(histogram: Histogram): Iterable<number> {
  // A group of one adds nothing to the entropy, and there may be billions of them.
  for (const { size, groups } of histogram) for (let at = 0; size > 1 && at < groups; at++) yield size;
}
