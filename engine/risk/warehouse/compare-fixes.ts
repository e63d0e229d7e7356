import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import type { Policy } from '@/engine/policy/policy';
import { entropyLoss, utilityOf } from '@/engine/risk/ladders/entropy';
import { bandSteps, DATE_STEPS, prefixSteps } from '@/engine/risk/ladders/steps';
import { blindStepSchema } from '@/engine/risk/schemas';
import { searchGreedily } from '@/engine/risk/search/greedy';
import { searchOptimally } from '@/engine/risk/search/optimal';
import { combinationsIn, type Levels, lossAt, type SearchSpace, topOf } from '@/engine/risk/search/space';
import { type Asked, type CountRow, sumOf } from './counts';
import type { TableColumn } from './describe-table';
import type { BlindStep } from './dialect';
import { histogramSql } from './histogram-sql';
import type { Subject } from './question';

const tableFixSchema = z.object({
  /** One for each measured column. */
  steps: z.array(blindStepSchema),
  minK: z.number(),
  /** In the groups that are left out. */
  suppressed: z.number(),
  total: z.number(),
  /** What those two count. */
  unit: z.enum(['rows', 'people']),
  entropyLoss: z.number(),
  utility: z.number(),
});

export const comparisonSchema = z.object({
  /** Least loss first. */
  fixes: z.array(tableFixSchema),
  target: z.object({ k: z.number(), l: z.number(), maxSuppression: z.number() }),
  /** False when the budget ran out before the search was complete. */
  isOptimal: z.boolean(),
  queries: z.number(),
});

export type TableFix = z.output<typeof tableFixSchema>;
export type Comparison = z.output<typeof comparisonSchema>;

/** Runs a histogram query through the guard. */
export type Counter = (sql: string, asked: Asked) => Promise<CountRow[]>;

interface Rung {
  step: BlindStep;
  loss: number;
}

const MAX_FIXES = 4;
const MAX_POSTCODE_LENGTH = 6;
/** Nobody may look at a column's range, so its bands go through the magnitudes. Each divides the next. */
const WIDTHS = { degrees: [0.01, 0.1, 1], other: [10, 100, 1_000, 10_000, 50_000, 100_000] };

class OutOfQueries extends Error {}

/** The ways to reach k that lose the least, each one measured in the warehouse. */
export async function compareFixes(subject: Subject, count: Counter, policy: Policy): Promise<Comparison> {
  const { k, l, maxSuppression, searchLimit } = policy.measure;
  const budget = policy.warehouse.queryBudget;
  let queries = 0;
  const spend: Counter = (...query) => {
    if (queries === budget) throw new OutOfQueries();
    queries++;
    return count(...query);
  };

  const ladders: Rung[][] = [];
  try {
    for (const column of subject.columns) ladders.push(await ladderOf(subject, column, spend));
  } catch (error) {
    if (!(error instanceof OutOfQueries)) throw error;
    throw new LineamentError(
      'bad-input',
      `${budget} queries are too few to weigh these columns. Raise warehouse.queryBudget, or choose fewer.`,
    );
  }

  const passing: { levels: Levels; fix: TableFix }[] = [];
  const failing: Levels[] = [];
  const space: SearchSpace = {
    losses: ladders.map((ladder) => ladder.map(({ loss }) => loss)),
    async passes(levels) {
      const steps = ladders.map((ladder, at): BlindStep => ladder[levels[at] ?? 0]?.step ?? { kind: 'drop' });
      // With every column dropped there is nothing to release, so that is never offered.
      if (steps.every(({ kind }) => kind === 'drop') || passing.some((one) => isFiner(one.levels, levels)))
        return true;
      if (failing.some((other) => isFiner(levels, other))) return false;
      const counts = await spend(histogramSql(subject, steps), subject);
      const kept = counts.filter(({ size, variety = l }) => size >= k && variety >= l);
      const total = sumOf(counts, 'rows');
      const suppressed = total - sumOf(kept, 'rows');
      if (kept.length === 0 || suppressed / total > maxSuppression) {
        failing.push(levels);
        return false;
      }
      const loss = lossAt(space, levels);
      const minK = kept.reduce((least, { size }) => Math.min(least, size), total);
      const utility = utilityOf(loss, lossAt(space, topOf(space)));
      passing.push({
        levels,
        fix: { steps, minK, suppressed, total, unit: 'rows', entropyLoss: loss, utility },
      });
      return true;
    },
  };

  // The greedy search comes first, since it has an answer early, and what it counts is not counted again.
  let isOptimal = combinationsIn(space) <= searchLimit;
  try {
    await searchGreedily(space, MAX_FIXES);
    if (isOptimal) await searchOptimally(space, MAX_FIXES);
  } catch (error) {
    if (!(error instanceof OutOfQueries)) throw error;
    isOptimal = false;
  }
  const fixes = passing
    .filter((one) => !passing.some((other) => other !== one && isFiner(other.levels, one.levels)))
    .map(({ fix }) => fix)
    .sort((a, b) => a.entropyLoss - b.entropyLoss || a.suppressed - b.suppressed);
  return { fixes: fixes.slice(0, MAX_FIXES), target: { k, l, maxSuppression }, isOptimal, queries };
}

export function isForThresholds(
  { target }: Comparison,
  { k, l, maxSuppression }: Comparison['target'],
): boolean {
  return target.k === k && target.l === l && target.maxSuppression === maxSuppression;
}

function isFiner(a: Levels, b: Levels): boolean {
  return a.every((level, at) => level <= (b[at] ?? 0));
}

/** Each step's loss comes from the column's own histogram at that step. One that merges nothing is left out. */
async function ladderOf(subject: Subject, column: TableColumn, count: Counter): Promise<Rung[]> {
  const alone = { ...subject, columns: [column], person: null, sensitive: null };
  const groupsIn = (counts: CountRow[]): number => sumOf(counts, 'groups');
  const before = await count(histogramSql(alone), alone);
  const ladder: Rung[] = [{ step: { kind: 'keep' }, loss: 0 }];
  let groups = groupsIn(before);
  for (const step of stepsFor(column)) {
    if (groups <= 2) break;
    const after = await count(histogramSql(alone, [step]), alone);
    if (groupsIn(after) === 1) break;
    if (groupsIn(after) < groups) ladder.push({ step, loss: entropyLoss(sizesIn(before), sizesIn(after)) });
    groups = groupsIn(after);
  }
  return [...ladder, { step: { kind: 'drop' }, loss: entropyLoss(sizesIn(before), [sumOf(before, 'rows')]) }];
}

function stepsFor({ name, form, category, family, nativeType }: TableColumn): BlindStep[] {
  if (form === 'date')
    return DATE_STEPS.filter(({ unit }) => unit !== 'day' || !/^date$/i.test(nativeType ?? ''));
  if (form === 'postcode') return prefixSteps(MAX_POSTCODE_LENGTH);
  if (form !== 'number') return [];
  if (family === 'birth-date' || /year|tenure/i.test(name)) return bandSteps(80).slice(1);
  return WIDTHS[category === 'user.location.precise' ? 'degrees' : 'other'].map((width) => ({
    kind: 'band',
    width,
  }));
}

function* sizesIn(counts: readonly CountRow[]): Iterable<number> {
  // A group of one adds nothing to the entropy, and there may be billions of them.
  for (const { size, groups } of counts) for (let at = 0; size > 1 && at < groups; at++) yield size;
}
