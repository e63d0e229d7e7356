import { openAsBlob, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatNumber, listOf } from '@/engine/base/prose';
import { withConsole } from '@/scripts/with-console';
import { apiAt, describeLatency, timeInTurn, untilScanned, upload } from './console-client';
import { timeArrivals } from './inbox';
import { compare, node, peakOf, summarise } from './measure';
import {
  chain,
  hub,
  joiningChain,
  ladder,
  mergingChain,
  type ShapeProject,
  withoutThreeColumns,
  writeArtifacts,
} from './shape-projects';

interface Shape {
  title: string;
  command: 'check' | 'scan';
  make(size: number): ShapeProject;
  sizes: number[];
  /** What a size counts. */
  unit: string;
}

const CONSOLE_STEPS = 1000;
const WARM_UP_CALLS = 50;
const IDLE_MS = 4000;

const STEPS = { sizes: [100, 1000, 3000], unit: 'steps' };

const SHAPES: Shape[] = [
  { title: 'A hub loses three columns', command: 'check', make: hub, sizes: [500, 5000], unit: 'readers' },
  { title: 'A chain loses three columns', command: 'check', make: chain, sizes: [200, 2000], unit: 'steps' },
  { title: 'Each step joins one more source', command: 'scan', make: joiningChain, ...STEPS },
  { title: 'Each step merges one more source', command: 'scan', make: mergingChain, ...STEPS },
  { title: 'Each step splits and unites', command: 'scan', make: ladder, ...STEPS },
];

/** Lineage in shapes that tempt work to grow with the square of the input, each at several sizes. */
export async function benchShapes(scratch: string, rounds: number): Promise<void> {
  for (const shape of SHAPES) benchShape(shape, scratch, rounds);
  await benchInConsole(scratch);
}

function benchShape({ title, command, make, sizes, unit }: Shape, scratch: string, rounds: number): void {
  const contenders = sizes.map((length) => {
    const [folder, project] = [join(scratch, `${make.name}-${length}`), make(length)];
    const base = writeArtifacts(folder, project);
    const sources =
      command === 'scan'
        ? ['--from', base]
        : ['--base', base, '--head', writeArtifacts(`${folder}-head`, withoutThreeColumns(project))];
    return {
      label: `${formatNumber(length)} ${unit}`,
      command: node('dist/cli.js', command, ...sources, '--format', 'json'),
      exitCode: command === 'check' ? 1 : 0,
      outputPath: `${folder}.json`,
    };
  });
  console.log(`\n${title}: ${command}`);
  compare(contenders, rounds);
  const written = contenders.map(({ outputPath }) => `${(statSync(outputPath).size / 1e6).toFixed(1)} MB`);
  console.log(`  They write ${listOf(written)} of JSON.`);
}

async function benchInConsole(scratch: string): Promise<void> {
  const folder = writeArtifacts(join(scratch, 'console-chain'), joiningChain(CONSOLE_STEPS));
  console.log(`\nEach of ${formatNumber(CONSOLE_STEPS)} steps joins one more source: the console`);
  await withConsole(resolve('dist/cli.js'), join(scratch, 'shapes'), async (url, pid) => {
    const api = apiAt(url);
    await untilScanned(api);
    const demo = (await api.catalogs.list.query())[0]?.id ?? '';
    const call = (): Promise<unknown> => api.findings.list.query({ catalogId: demo });
    await timeInTurn(call, (calls) => calls < WARM_UP_CALLS);
    const idle = await timeArrivals(call, sleep(IDLE_MS));
    const uploadIds = await Promise.all(
      ['manifest.json', 'catalog.json'].map(async (name) =>
        upload(url, await openAsBlob(join(folder, name)), name),
      ),
    );

    console.log(`  Starting on a new data folder took ${peakOf(pid)?.toFixed(0) ?? '?'} MB at its peak.`);
    const start = performance.now();
    const scanning = api.catalogs.import.mutate({ name: 'Chain', uploadIds }).then(() => untilScanned(api));
    const during = await timeArrivals(call, scanning);
    summarise('the first scan', [
      { seconds: (performance.now() - start) / 1000, peakMegabytes: peakOf(pid) },
    ]);
    console.log(`  the API, idle         ${describeLatency(idle)}`);
    console.log(`  during the scan       ${describeLatency(during)}`);
    console.log(`  The budgets are 1 GB, and ${Math.max(100, 3 * idle.p95).toFixed(0)} ms for p95.`);
  });
}
