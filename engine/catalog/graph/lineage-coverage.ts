import * as z from 'zod';
import { count, formatNumber } from '@/engine/base/prose';
import type { Asset, Catalog } from '@/engine/catalog/types';

export const lineageCoverageSchema = z.object({
  /** Live datasets, with aliases merged. */
  datasets: z.number(),
  withUpstream: z.number(),
  /** Of those with an upstream, the ones with at least one column edge. */
  withColumnLineage: z.number(),
  danglingEdges: z.number(),
});
export type LineageCoverage = z.output<typeof lineageCoverageSchema>;

/** How much the catalog knows of where a dataset comes from. */
export function lineageDepthOf(catalog: Catalog, asset: Asset): 'none' | 'table' | 'column' {
  if (catalog.sourcesOf(asset).length === 0) return 'none';
  const isTraced = asset.columns.some((column) =>
    catalog.edgesInto(column).some(({ from }) => from.asset !== asset),
  );
  return isTraced ? 'column' : 'table';
}

export function lineageCoverage(catalog: Catalog): LineageCoverage {
  const datasets = catalog.assets.filter(({ kind, presence }) => kind === 'dataset' && presence === 'live');
  const depths = datasets.map((asset) => lineageDepthOf(catalog, asset));
  return {
    datasets: datasets.length,
    withUpstream: depths.filter((depth) => depth !== 'none').length,
    withColumnLineage: depths.filter((depth) => depth === 'column').length,
    danglingEdges: catalog.dangling.length,
  };
}

export function describeCoverage({ datasets, withUpstream, withColumnLineage }: LineageCoverage): string {
  if (withUpstream === 0) return `No lineage: none of ${count(datasets, 'dataset')} has an upstream.`;
  const percent = Math.floor((100 * withColumnLineage) / withUpstream);
  const derived = count(withUpstream, 'dataset');
  return `Column lineage covers ${formatNumber(withColumnLineage)} of ${derived} with an upstream (${percent}%).`;
}
