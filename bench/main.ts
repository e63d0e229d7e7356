import { constants } from 'node:buffer';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { formatNumber } from '@/engine/util/prose';
import { COLUMNS_PER_DATASET, generateExport } from './generate';
import { compare, type Measurement } from './measure';

const BUDGET = { times: 6, megabytes: 1024 };

const { values } = parseArgs({
  options: { datasets: { type: 'string', default: '5000' }, rounds: { type: 'string', default: '5' } },
});
const [datasets, rounds] = [Number(values.datasets), Number(values.rounds)];
if (!(datasets > 0 && datasets % 5 === 0 && rounds > 0))
  throw new Error('--datasets must be a multiple of 5, and --rounds at least 1');

const folder = mkdtempSync(join(tmpdir(), 'lineament-bench-'));
const path = join(folder, 'export.json');
const print = (label: string, { seconds, peakMegabytes }: Measurement): void =>
  console.log(
    `${label.padEnd(22)}${seconds.toFixed(2).padStart(7)} s${peakMegabytes.toFixed(0).padStart(7)} MB`,
  );

try {
  await generateExport(path, datasets);
  const { size } = statSync(path);
  console.log(
    `${formatNumber(datasets)} datasets, ${formatNumber(datasets * COLUMNS_PER_DATASET)} columns, ${(size / 1e6).toFixed(0)} MB`,
  );
  console.log(`Node.js ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, median of ${rounds}\n`);

  const scan = ['dist/cli.js', 'scan', '--from', path, '--format', 'json'];
  const parse = ['-e', 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))', path];
  const [ours, baseline] = compare(size < constants.MAX_STRING_LENGTH ? [scan, parse] : [scan], rounds);
  if (ours) print('lineament scan', ours);
  if (ours && baseline) {
    print('read and JSON.parse', baseline);
    const times = ours.seconds / baseline.seconds;
    console.log(
      `\nA scan takes ${times.toFixed(1)} times the baseline. At 5,000 datasets its budget is ${BUDGET.times} times, within ${BUDGET.megabytes} MB.`,
    );
  } else {
    console.log('\nThe file is too long for JSON.parse, so there is no baseline.');
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
