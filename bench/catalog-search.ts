import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { searchCatalog } from '@/engine/reports/views/search';
import { createViewContext } from '@/engine/reports/views/view-context';
import { openSources } from '@/server/sources/open-sources';
import { readSources } from '@/server/sources/read-sources';
import { assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { generateExport } from './generate';

const PHRASES = ["customer's email", 'order amounts', 'table_4200.phone_number', 'snowflake invoice id'];

/** Searches after each key of a few phrases, as the console does. */
export async function benchCatalogSearch(scratch: string, home: string, datasets: number): Promise<void> {
  const path = join(scratch, 'catalog-search.json');
  await generateExport(path, datasets);
  const { store } = await readSources(await openSources([path], undefined));
  const context = createViewContext(await assembleCatalog(store, { home }), DEFAULT_POLICY);
  const time = (text: string): number => {
    const start = performance.now();
    searchCatalog(context, text);
    return performance.now() - start;
  };
  const first = time('email');
  const keys = PHRASES.flatMap((phrase) => [...phrase].map((_, at) => time(phrase.slice(0, at + 1))));
  keys.sort((a, b) => a - b);
  const ms = (value = 0): string => `${formatNumber(Math.round(value))} ms`;
  console.log(`\nSearching ${formatNumber(context.catalog.columns.length)} columns`);
  console.log(`  The first search, which builds the index: ${ms(first)}`);
  console.log(
    `  Each of ${keys.length} keys: median ${ms(keys[keys.length >> 1])}, slowest ${ms(keys.at(-1))}`,
  );
}
