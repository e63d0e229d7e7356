import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { COLUMNS_PER_DATASET, generateExport } from './generate';
import { type Contender, compare, node } from './measure';

const FACTOR = 10;

/** Scans a catalog, and one ten times as large. */
export async function benchGrowth(scratch: string, datasets: number, rounds: number): Promise<void> {
  const contenders: Contender[] = [];
  for (const size of [datasets, datasets * FACTOR]) {
    const path = join(scratch, `growth-${size}.json`);
    await generateExport(path, size);
    const command = node('dist/cli.js', 'scan', '--from', path, '--format', 'json');
    contenders.push({ label: `${formatNumber(size * COLUMNS_PER_DATASET)} columns`, command });
  }
  console.log('\nScanning ten times as much');
  const [small = 1, large = 0] = compare(contenders, rounds);
  console.log(`  It takes ${(large / small).toFixed(1)} times as long. Its budget is 12 times, within 4 GB.`);
}
