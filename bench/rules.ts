import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { COLUMNS_PER_DATASET, generateExport } from './generate';
import { compare, node } from './measure';

const DATA = [['user'], ['identifiers'], ['user.contact'], ['user.name', 'special'], ['PII']];
const PLACES = [
  { never: [{ name: '*.reports_*1.*' }], unless: ['aggregated'] },
  { from: [{ name: '*.raw_*' }], never: [{ kind: 'model' }] },
  { from: [{ region: 'eu' }], only: [{ region: 'eu' }] },
  { from: [{ platform: 'snowflake' }], never: [{ owner: 'team_7', name: '*.marts_*' }], unless: ['hashed'] },
];

/** No two rules have the same data and origin, so none reuses another's trace, and most are broken. */
const POLICY = {
  rules: DATA.flatMap((data) => PLACES.map((places) => ({ data, ...places }))).map((rule, at) => ({
    name: `Rule ${at + 1}`,
    ...rule,
  })),
  places: {
    declared: [
      { where: [{ name: '*.reports_*2.*' }], region: 'us' },
      { where: [{ platform: 'snowflake' }], region: 'eu-west-1' },
    ],
  },
};

export async function benchRules(scratch: string, datasets: number, rounds: number): Promise<void> {
  const [path, policy] = [join(scratch, 'export.json'), join(scratch, 'rules.json')];
  await generateExport(path, datasets);
  writeFileSync(policy, JSON.stringify(POLICY));
  console.log(`\nScanning ${formatNumber(datasets * COLUMNS_PER_DATASET)} columns, with and without rules`);

  const scan = ['dist/cli.js', 'scan', '--from', path, '--format', 'json'];
  const [withRules = 0, without = 1] = compare(
    [
      { label: `${POLICY.rules.length} rules`, command: node(...scan, '--policy', policy) },
      { label: 'no rules', command: node(...scan) },
    ],
    rounds,
  );
  console.log(
    `  With the rules it takes ${(withRules / without).toFixed(2)} times as long. Its budget is 1.2.`,
  );
}
