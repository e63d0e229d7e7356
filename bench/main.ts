import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { benchApprovals } from './approvals';
import { benchCatalogSearch } from './catalog-search';
import { benchClasses } from './classes';
import { benchLineage } from './dbt-lineage';
import { benchFollow } from './follow';
import { benchGrowth } from './growth';
import { benchImpact } from './impact';
import { benchDuringScan, benchInbox } from './inbox';
import { benchReport } from './report';
import { benchRescan } from './rescan';
import { benchRisk } from './risk';
import { benchWideFile } from './risk-command';
import { benchRules } from './rules';
import { benchScan } from './scan-export';
import { benchSearch } from './search';
import { benchShapes } from './shapes';
import { benchTrino } from './trino';
import { benchWideGraph } from './wide-graph';

const { values } = parseArgs({
  options: {
    only: { type: 'string' },
    datasets: { type: 'string', default: '5000' },
    rows: { type: 'string', default: '100000000' },
    rounds: { type: 'string', default: '5' },
  },
});
const [datasets, rows, rounds] = [Number(values.datasets), Number(values.rows), Number(values.rounds)];
const benchmarks: Record<string, (scratch: string, home: string) => Promise<void>> = {
  scan: (scratch) => benchScan(scratch, datasets, rounds),
  rules: (scratch) => benchRules(scratch, datasets, rounds),
  growth: (scratch) => benchGrowth(scratch, datasets, rounds),
  shapes: (scratch) => benchShapes(scratch, rounds),
  lineage: (scratch, home) => benchLineage(scratch, home, rounds),
  impact: (scratch, home) => benchImpact(scratch, home, datasets),
  'catalog-search': (scratch, home) => benchCatalogSearch(scratch, home, datasets),
  risk: (scratch) => benchRisk(scratch, rounds),
  'wide-file': async (scratch) => benchWideFile(join(scratch, 'survey.csv'), rounds),
  trino: (scratch) => benchTrino(scratch, rows, rounds),
  rescan: (scratch) => benchRescan(scratch, rounds),
  approvals: (scratch) => benchApprovals(scratch),
  inbox: (scratch) => benchInbox(scratch),
  report: (scratch) => benchReport(scratch, datasets, rounds),
  'during-scan': (scratch) => benchDuringScan(scratch, datasets, rounds),
  follow: (scratch) => benchFollow(scratch, datasets, rounds),
  graph: (scratch) => benchWideGraph(scratch, datasets, rounds),
  classes: () => benchClasses(),
  search: () => benchSearch(rounds),
};
const chosen = Object.entries(benchmarks).filter(([name]) => (values.only ?? name) === name);
if (!(datasets > 0 && datasets % 5 === 0 && rows > 0 && rounds > 0 && chosen.length > 0)) {
  const names = Object.keys(benchmarks).join('|');
  throw new Error(
    `Usage: npm run bench -- [--only ${names}] [--datasets MULTIPLE_OF_5] [--rows N] [--rounds N]`,
  );
}

const scratch = mkdtempSync(join(tmpdir(), 'lineament-bench-'));
const home = join(scratch, 'home');
process.env.LINEAMENT_HOME = home;
console.log(`Node.js ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, median of ${rounds}`);
try {
  for (const [, run] of chosen) await run(scratch, home);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
