import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { reviewChange } from '@/engine/change/review-change';
import { parsePolicy } from '@/engine/policy/policy';
import { openSources } from '@/server/sources/open-sources';
import { readSources } from '@/server/sources/read-sources';
import { assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { generateExport } from './generate';

const QUERIES = 500;

/** Loads a catalog once, then drops columns from all over its first layer, which reach farthest. */
export async function benchImpact(scratch: string, home: string, datasets: number): Promise<void> {
  const path = join(scratch, 'impact.json');
  await generateExport(path, datasets);
  const started = performance.now();
  const catalog = await assembleCatalog((await readSources(await openSources([path], undefined))).store, {
    home,
  });
  const loadMs = performance.now() - started;
  console.log(`\nThe impact of a drop among ${formatNumber(catalog.columns.length)} columns`);

  const policy = parsePolicy({ platforms: [{ name: 'snowflake', connected: true }] }, 'The policy');
  const roots = catalog.columns.filter(
    (column) =>
      column.asset.presence === 'live' &&
      catalog.edgesInto(column).length === 0 &&
      catalog.edgesOutOf(column).length > 0,
  );
  let widest = 0;
  const [first = 0, ...rest] = Array.from({ length: QUERIES }, (_, at) => {
    const column = roots[(at * 7919) % roots.length];
    const request = {
      asset: column?.asset.urn ?? '',
      column: column?.name ?? '',
      change: { kind: 'drop' },
    } as const;
    const start = performance.now();
    widest = Math.max(widest, reviewChange(catalog, policy, request, 0).affected.length);
    return performance.now() - start;
  });
  rest.sort((a, b) => a - b);
  const rows: [string, number | undefined][] = [
    ['loading the graph', loadMs],
    ['the first query, with its indexes', first],
    ['the median query', rest[rest.length >> 1]],
    ['the 99th percentile', rest[Math.floor(rest.length * 0.99)]],
  ];
  for (const [label, ms = 0] of rows)
    console.log(
      `  ${label.padEnd(36)}${ms.toFixed(2).padStart(8)} ms${((100 * ms) / loadMs).toFixed(2).padStart(8)}%`,
    );
  console.log(`  The widest answer has ${formatNumber(widest)} places. A query's budget is 1% of loading.`);
}
