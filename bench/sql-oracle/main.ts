import { parseArgs } from 'node:util';
import { groupBy, uniqueBy } from '@/engine/base/collections';
import { describeTrial, isFalseBreak, isMissed, type Judged, runOracle } from './run-oracle';

const { values } = parseArgs({
  options: { seeds: { type: 'string', default: '1-1000' }, 'false-breaks': { type: 'boolean' } },
});
const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(values.seeds) ?? [];
if (!(Number(first) <= Number(last)))
  throw new Error('Usage: npm run test:sql -- [--seeds FIRST-LAST] [--false-breaks]');
const seeds = Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => Number(first) + at);

function summarise(trials: Judged[]): Record<string, number> {
  const failing = trials.filter(({ truth }) => truth === 'fails');
  return {
    changes: trials.length,
    'view fails': failing.length,
    'named as failing': failing.filter(({ answer }) => answer === 'fails').length,
    'rows differ': trials.filter(({ truth }) => truth === 'differs').length,
    missed: trials.filter(isMissed).length,
    'false breaks': trials.filter(isFalseBreak).length,
    'cannot tell': trials.filter(({ answer }) => answer === 'cannot tell').length,
  };
}

for (const platform of ['duckdb', 'postgres'] as const) {
  const trials = await runOracle(platform, seeds);
  const wrong = trials.filter((trial) => isMissed(trial) || (values['false-breaks'] && isFalseBreak(trial)));
  for (const trial of uniqueBy(wrong, ({ seed }) => seed)) console.log(describeTrial(trial));
  console.log(`${platform}: ${new Set(trials.map(({ seed }) => seed)).size} valid views of ${seeds.length}`);
  console.table(
    Object.fromEntries(
      [...groupBy(trials, ({ question }) => question)].map(([name, own]) => [name, summarise(own)]),
    ),
  );
  if (trials.some(isMissed)) process.exitCode = 1;
}
