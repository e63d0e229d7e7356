import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { benchLineage } from './dbt-lineage';
import { benchScan } from './scan-export';

const { values } = parseArgs({
  options: {
    only: { type: 'string' },
    datasets: { type: 'string', default: '5000' },
    rounds: { type: 'string', default: '5' },
  },
});
const [datasets, rounds] = [Number(values.datasets), Number(values.rounds)];
if (
  !(datasets > 0 && datasets % 5 === 0 && rounds > 0 && [undefined, 'scan', 'lineage'].includes(values.only))
) {
  throw new Error('Usage: npm run bench -- [--only scan|lineage] [--datasets MULTIPLE_OF_5] [--rounds N]');
}

const scratch = mkdtempSync(join(tmpdir(), 'lineament-bench-'));
const home = join(scratch, 'home');
process.env.LINEAMENT_HOME = home;
console.log(`Node.js ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, median of ${rounds}`);
try {
  if (values.only !== 'lineage') await benchScan(scratch, datasets, rounds);
  if (values.only !== 'scan') await benchLineage(home, rounds);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
