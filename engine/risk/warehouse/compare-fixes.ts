import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import type { Policy } from '@/engine/policy/policy';
import { utilityOf } from '@/engine/risk/ladders/entropy';
import { blindStepSchema } from '@/engine/risk/schemas';
import { searchInBatches } from '@/engine/risk/search/in-batches';
import { combinationsIn, isFiner, type Levels, lossAt, topOf } from '@/engine/risk/search/space';
import { type CombinationCounter, combinationsQuery } from './combinations';
import { countLadders } from './count-ladders';
import { type CountRow, sumOf } from './counts';
import type { BlindStep } from './dialect';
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
  /** False when the budget ran out before the first was known to be the best. */
  isOptimal: z.boolean(),
  /** Without the measurement that came before. */
  queries: z.number(),
});

export type TableFix = z.output<typeof tableFixSchema>;
export type Comparison = z.output<typeof comparisonSchema>;

const DROP: BlindStep = { kind: 'drop' };
const MAX_FIXES = 4;
/** A larger batch saves few scans, and makes the warehouse count much that a smaller one would have ruled out. */
const BATCH_SIZE = 64;

/** The ways to reach k that lose the least, each one measured in the warehouse. */
export async function compareFixes(
  subject: Subject,
  count: CombinationCounter,
  policy: Policy,
): Promise<Comparison> {
  const { k, l, maxSuppression, searchLimit } = policy.measure;
  const budget = policy.warehouse.queryBudget;
  if (budget < 2)
    throw new LineamentError(
      'bad-input',
      'Comparing fixes takes at least 2 queries. Raise warehouse.queryBudget.',
    );
  let queries = 0;
  const spend: CombinationCounter = (query) => {
    queries++;
    return count(query);
  };
  const ladders = await countLadders(subject, spend);
  const space = { losses: ladders.map((ladder) => ladder.map(({ loss }) => loss)) };
  const stepsAt = (levels: Levels): BlindStep[] =>
    ladders.map((ladder, at) => ladder[levels[at] ?? 0]?.step ?? DROP);

  const passing: { levels: Levels; fix: TableFix }[] = [];
  const judge = (levels: Levels, counts: CountRow[]): boolean => {
    const kept = counts.filter(({ size, variety = l }) => size >= k && variety >= l);
    const total = sumOf(counts, 'rows');
    const suppressed = total - sumOf(kept, 'rows');
    if (kept.length === 0 || suppressed / total > maxSuppression) return false;
    const loss = lossAt(space, levels);
    const minK = kept.reduce((least, { size }) => Math.min(least, size), total);
    const utility = utilityOf(loss, lossAt(space, topOf(space)));
    const steps = stepsAt(levels);
    passing.push({
      levels,
      fix: { steps, minK, suppressed, total, unit: 'rows', entropyLoss: loss, utility },
    });
    return true;
  };

  const passEach = async (batch: readonly Levels[]): Promise<boolean[]> => {
    const histograms = await spend(combinationsQuery(subject, batch.map(stepsAt)));
    return batch.map((levels, at) => judge(levels, histograms[at] ?? []));
  };
  // With every column dropped there is nothing to release. The search never asks about that, so it is never offered.
  const isOptimal = await searchInBatches(
    { ...space, passEach },
    {
      batches: budget - queries,
      batchSize: BATCH_SIZE,
      wanted: MAX_FIXES,
      isExact: combinationsIn(space) <= searchLimit,
    },
  );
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
