import { memoizeWeakly } from '@/engine/base/collections';
import { type AssetSummary, createSummarizer } from '@/engine/catalog/asset-summary';
import { lookupOf } from '@/engine/catalog/column-lookup';
import { asWritten } from '@/engine/catalog/dbt/as-written';
import type { Place } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Vertex } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import type { LabelReader } from '@/engine/privacy/label-reader';
import { readersOf } from '@/engine/privacy/readers';
import type { Row } from './graph-view';

/** A catalog, with what every view of it needs. */
export interface ViewContext {
  catalog: Catalog;
  policy: Policy;
  labels: LabelReader;
  summarize(asset: Asset): AssetSummary;
  rowOf(column: Column): Row;
  find(place: Place): Vertex | undefined;
}

export function createViewContext(catalog: Catalog, policy: Policy): ViewContext {
  const { labels } = readersOf(catalog, policy);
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

/** The context that changes are judged in, which has a dbt project's ephemeral models too. */
export const asWrittenContextOf = memoizeWeakly((context: ViewContext): ViewContext => {
  const catalog = asWritten(context.catalog);
  return catalog === context.catalog ? context : createViewContext(catalog, context.policy);
});

/** A review links to an ephemeral model, whose page only the written context can draw. */
export function contextHolding(context: ViewContext, urn: string): ViewContext {
  return context.catalog.byUrn.has(urn) ? context : asWrittenContextOf(context);
}
