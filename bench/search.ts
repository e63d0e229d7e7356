import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { profileColumns } from '@/engine/risk/columns/profile';
import { collapse, type Population } from '@/engine/risk/count/population';
import { parseHierarchy } from '@/engine/risk/ladders/hierarchy';
import { type ColumnsWithLadders, readLadders } from '@/engine/risk/mitigate';
import { assess } from '@/engine/risk/search/assess';
import { Lattice } from '@/engine/risk/search/lattice';
import { findTradeOffs, type Problem, rungsAt } from '@/engine/risk/search/trade-offs';
import { Table } from '@/engine/risk/table/table';
import { withSource } from '@/server/measure/with-source';
import { type Measurement, summarise } from './measure';

const ignore = (): void => {};

export async function benchSearch(rounds: number): Promise<void> {
  const folder = join(process.env.LINEAMENT_PUBLIC_DATA || '../shared', 'data', 'adult');
  console.log("\nSearching Adult with ARX's hierarchies, for k = 5 with 4% suppression");
  if (!existsSync(folder)) {
    console.log(`  Not measured: ${folder} does not exist. Set LINEAMENT_PUBLIC_DATA.`);
    return;
  }
  const { selected, ladders } = await readAdult(folder);
  const problem = { ...DEFAULT_POLICY.measure, ladders, pins: [] };
  const [pruned, exhaustive]: [Measurement[], Measurement[]] = [[], []];
  let share = '';
  for (let round = 0; round < rounds; round++) {
    const { tradeOffs, counted, combinations } = await timed(pruned, () =>
      findTradeOffs(selected, problem, ignore),
    );
    const least = await timed(exhaustive, async () => leastLoss(collapse(selected), problem));
    if (tradeOffs[0]?.entropyLoss !== least) throw new Error('The two searches disagree.');
    share = `${formatNumber(counted)} of ${formatNumber(combinations)}`;
  }
  const ratio = summarise('exhaustive', exhaustive) / summarise('pruned', pruned);
  console.log(
    `  Pruning counts ${share} combinations, and is ${ratio.toFixed(1)} times as fast. Its target is 5 times.`,
  );
}

/** Counts every combination, in the same way as the pruned search counts a few. */
function leastLoss(population: Population, problem: Problem): number {
  const lattice = new Lattice(problem.ladders.map(({ length }) => length));
  let least = Number.POSITIVE_INFINITY;
  for (let node = 0; node < lattice.size; node++) {
    const rungs = rungsAt(problem.ladders, lattice.levelsOf(node));
    if (assess(population, rungs, problem).passes)
      least = Math.min(
        least,
        rungs.reduce((sum, { loss }) => sum + loss, 0),
      );
  }
  return least;
}

async function timed<Result>(into: Measurement[], task: () => Promise<Result>): Promise<Result> {
  const start = performance.now();
  const result = await task();
  into.push({ seconds: (performance.now() - start) / 1000, peakMegabytes: null });
  return result;
}

function readAdult(folder: string): Promise<ColumnsWithLadders> {
  return withSource(join(folder, 'adult.csv'), {}, async (source, database) => {
    const profiles = profileColumns(source, DEFAULT_POLICY.pii);
    const positions = [...profiles.keys()];
    const hierarchies = new Map(
      await Promise.all(
        profiles.map(async ({ position, name }) => {
          const path = join(folder, 'hierarchies', `adult_hierarchy_${name}.csv`);
          return [position, await parseHierarchy(path, readFileSync(path))] as const;
        }),
      ),
    );
    const table = await Table.load(database, source, profiles, positions, ignore);
    return readLadders(table, { selection: { quasiIdentifiers: positions }, hierarchies }, ignore);
  });
}
