import { memoize, memoizeWeakly } from '@/engine/base/collections';
import { type AssetSummary, createSummarizer } from '@/engine/catalog/asset-summary';
import { ColumnLookup } from '@/engine/catalog/column-lookup';
import { asWritten } from '@/engine/catalog/dbt/as-written';
import type { Place } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Vertex } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import type { LabelReader } from '@/engine/privacy/label-reader';
import { readersOf } from '@/engine/privacy/readers';
import type { Row } from './graph-view';

/** A catalog, with what every view of it needs. */
export interface Atlas {
  catalog: Catalog;
  policy: Policy;
  labels: LabelReader;
  summarize(asset: Asset): AssetSummary;
  rowOf(column: Column): Row;
  find(place: Place): Vertex | undefined;
}

export function createAtlas(catalog: Catalog, policy: Policy): Atlas {
  const { labels } = readersOf(catalog, policy);
  const lookupOf = memoize((asset: Asset) => new ColumnLookup(asset.columns));
  return {
    catalog,
    policy,
    labels,
    summarize: createSummarizer(catalog),
    rowOf(column) {
      const reading = labels.read(column.labels);
      return {
        name: column.name,
        type: column.nativeType,
        label: reading && { name: reading.label.name, meaning: reading.meaning },
      };
    },
    find({ asset: urn, column }) {
      const asset = catalog.byUrn.get(urn);
      return asset && column !== null ? lookupOf(asset).find(column) : asset;
    },
  };
}

/** The atlas that changes are judged in, which has a dbt project's ephemeral models too. */
export const writtenAtlasOf = memoizeWeakly((atlas: Atlas): Atlas => {
  const catalog = asWritten(atlas.catalog);
  return catalog === atlas.catalog ? atlas : createAtlas(catalog, atlas.policy);
});

/** A review links to an ephemeral model, whose page only the written atlas can draw. */
export function atlasHolding(atlas: Atlas, urn: string): Atlas {
  return atlas.catalog.byUrn.has(urn) ? atlas : writtenAtlasOf(atlas);
}
