import { memoize, memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import { BRIDGE_CONFIDENCE } from '@/engine/catalog/feature-bridge';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';

/** What a feature's link to columns rests on: a declaration, a column of its name, or only its datasets. */
export type BridgeTier = keyof typeof BRIDGE_CONFIDENCE;

export interface FeatureColumns {
  tier: BridgeTier;
  /** In the first two tiers each has an edge to the feature. In the last they are all that `datasets` hold. */
  columns: readonly Column[];
  datasets: readonly Asset[];
}

const readers = memoizeWeakly((catalog: Catalog) =>
  memoize((feature: Asset) => readColumns(catalog, feature)),
);

/** The columns that a feature is made from. A feature with no sources has no columns, in the last tier. */
export function featureColumnsOf(catalog: Catalog, feature: Asset): FeatureColumns {
  return readers(catalog)(feature);
}

function readColumns(catalog: Catalog, feature: Asset): FeatureColumns {
  const edges = catalog.edgesIntoAsset(feature);
  if (edges.length > 0) {
    const columns = edges.map(({ from }) => from);
    const isDeclared = edges.every(({ confidence }) => confidence === BRIDGE_CONFIDENCE.declared);
    return {
      tier: isDeclared ? 'declared' : 'name',
      columns,
      datasets: unique(columns.map(({ asset }) => asset)),
    };
  }
  const datasets = catalog.sourcesOf(feature).filter(({ kind }) => kind === 'dataset');
  // Thousands of features may share one wide table, so its list is not copied.
  const columns = datasets.length > 1 ? datasets.flatMap((table) => table.columns) : datasets[0]?.columns;
  return { tier: 'dataset', columns: columns ?? NONE, datasets };
}
