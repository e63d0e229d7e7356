import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { COLUMNS_PER_DATASET, generateExport } from './generate';
import { compare, node } from './measure';

const DATA = [['user'], ['identifiers'], ['user.contact'], ['user.name', 'special'], ['PII']];
const ORIGINS = [undefined, [{ name: '*.raw_*' }], [{ region: 'eu' }], [{ platform: 'snowflake' }]];

/** No two rules have the same data and origin. */
function policyOf(limits: readonly object[], abroad: string): object {
  const rules = DATA.flatMap((data) => ORIGINS.map((from, at) => ({ data, from, ...limits[at] })));
  return {
    rules: rules.map((rule, at) => ({ name: `Rule ${at + 1}`, ...rule })),
    places: {
      declared: [
        { where: [{ name: abroad }], region: 'us' },
        { where: [{ name: '*' }], region: 'eu-west-1' },
      ],
    },
  };
}

const POLICIES = {
  '20 rules, some broken': policyOf(
    [
      { never: [{ name: '*.reports_161.*' }], unless: ['aggregated'] },
      { never: [{ kind: 'model', name: 'model_7' }] },
      { only: [{ region: 'eu' }] },
      { never: [{ owner: 'team_7', name: '*.marts_*' }], unless: ['hashed'] },
    ],
    '*.reports_162.*',
  ),
  '20 rules, widely broken': policyOf(
    [
      { never: [{ name: '*.reports_*1.*' }], unless: ['aggregated'] },
      { never: [{ kind: 'model' }] },
      { only: [{ region: 'eu' }] },
      { never: [{ owner: 'team_7', name: '*.marts_*' }], unless: ['hashed'] },
    ],
    '*.reports_*2.*',
  ),
};

export async function benchRules(scratch: string, datasets: number, rounds: number): Promise<void> {
  const path = join(scratch, 'export.json');
  await generateExport(path, datasets);
  console.log(`\nScanning ${formatNumber(datasets * COLUMNS_PER_DATASET)} columns, with and without rules`);

  const scan = ['dist/cli.js', 'scan', '--from', path, '--format', 'json'];
  const withRules = Object.entries(POLICIES).map(([label, policy], at) => {
    const file = join(scratch, `rules-${at}.json`);
    writeFileSync(file, JSON.stringify(policy));
    return { label, command: node(...scan, '--policy', file) };
  });
  const [without = 1, ...times] = compare(
    [{ label: 'no rules', command: node(...scan) }, ...withRules],
    rounds,
  );
  const ratios = times.map((time) => (time / without).toFixed(2)).join(' and ');
  console.log(`  With the rules it takes ${ratios} times as long. The budget is 1.2.`);
}
