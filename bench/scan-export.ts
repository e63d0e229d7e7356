import { constants } from 'node:buffer';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { COLUMNS_PER_DATASET, DATASETS_PER_MODEL, generateExport } from './generate';
import { compare, node } from './measure';

export async function benchScan(scratch: string, datasets: number, rounds: number): Promise<void> {
  const path = join(scratch, 'export.json');
  await generateExport(path, datasets);
  const { size } = statSync(path);
  console.log(
    `\nScanning ${formatNumber(datasets)} datasets, ${formatNumber(datasets * COLUMNS_PER_DATASET)} columns, ${formatNumber(Math.ceil(datasets / DATASETS_PER_MODEL))} models, ${(size / 1e6).toFixed(0)} MB`,
  );

  const scan = {
    label: 'lineament scan',
    command: node('dist/cli.js', 'scan', '--from', path, '--format', 'json'),
  };
  const parse = {
    label: 'read and JSON.parse',
    command: node('-e', 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))', path),
  };
  const [ours = 0, baseline] = compare(size < constants.MAX_STRING_LENGTH ? [scan, parse] : [scan], rounds);
  console.log(
    baseline
      ? `  A scan takes ${(ours / baseline).toFixed(1)} times the baseline. At 5,000 datasets its budget is 3 times, within 1 GB.`
      : '  The file is too long for JSON.parse, so there is no baseline.',
  );
}
