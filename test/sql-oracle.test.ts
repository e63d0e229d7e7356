import { expect, test } from 'vitest';
import { describeTrial, isFalseBreak, isMissed, runOracle } from '@/bench/sql-oracle/run-oracle';

const SEEDS = Array.from({ length: 40 }, (_, at) => at + 1);
/** Dropped from a subquery's table, one of these means the outer query's column, and the view still binds. */
const SHARED = ['k', 'amount'];

test.each(['duckdb', 'postgres'])('%s breaks a view exactly where we say that it will', async (platform) => {
  const trials = await runOracle(platform, SEEDS);
  const drops = trials.filter(({ question }) => question === 'drop');
  const failing = drops.filter(({ truth }) => truth === 'fails');
  const wrong = [
    ...trials.filter(isMissed),
    ...failing.filter(({ answer }) => answer !== 'fails'),
    ...drops.filter((trial) => isFalseBreak(trial) && !SHARED.includes(trial.variant.column)),
  ];
  expect(wrong.map(describeTrial)).toEqual([]);
  expect(failing.length).toBeGreaterThan(100);
});
