import { count, formatNumber } from '@/engine/base/prose';
import { describeStep } from '@/engine/risk/ladders/steps';
import type { Risk } from '@/engine/risk/measure';
import { people, percent } from '@/engine/risk/wording';
import type { Comparison, TableFix } from './compare-fixes';

/** "1 → 20, keeps 71%" */
export function describeGain({ minK, utility }: TableFix, before: Risk): string {
  return `${formatNumber(before.minK)} → ${formatNumber(minK)}, keeps ${percent(utility)}`;
}

export function describeRemoval({ suppressed, total, unit }: TableFix): string {
  if (suppressed === 0) return 'removes no rows';
  return `removes ${unit === 'people' ? people(suppressed) : count(suppressed, 'row')} (${percent(suppressed / total)})`;
}

export function stepsTaken({ steps }: TableFix, { columns }: Risk): { column: string; step: string }[] {
  return steps.flatMap((step, at) =>
    step.kind === 'keep' ? [] : { column: columns[at] ?? '', step: describeStep(step) },
  );
}

export function describeComparison({ fixes, target, isOptimal, queries }: Comparison): string {
  const budget = count(queries, 'query', 'queries');
  const spent = `${count(queries + 1, 'query', 'queries')} in all, counting the first measurement`;
  if (fixes.length === 0) {
    return isOptimal
      ? `In ${spent}, nothing short of dropping every column reached ${target.k} in each group.`
      : `The budget of ${budget} ran out before a fix was found. Raise it in the policy, or choose fewer columns.`;
  }
  return isOptimal
    ? `Each was measured in the warehouse, using ${spent}. Of the generalisations available, the first loses the least information.`
    : `These are the best that the budget of ${budget} found. A better one may exist.`;
}

export function describeOutdated({ k, l, maxSuppression }: Comparison['target']): string {
  return `The fixes were compared for k = ${k} and l = ${l}, with at most ${percent(maxSuppression)} of the rows removed. The policy has changed since, so compare them again.`;
}
