import { groupBy } from '@/engine/base/collections';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { folderOf } from '@/engine/catalog/folder';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { DATA_CLASSES, type DataClass } from '@/engine/privacy/data-classes';
import { oncePerCatalog } from '@/engine/privacy/readers';
import { registerOf } from '@/engine/privacy/register';
import type { ViewContext } from './view-context';

export interface EstateAsset extends AssetSummary {
  folder: string[];
  columnCount: number;
  /** The most sensitive class that it holds. For a chart or the like, the most sensitive that it reads. */
  dataClass: DataClass | null;
  /** Its columns are known, or for a chart or the like, the columns that it reads. */
  hasKnownColumns: boolean;
}

export interface EstateView {
  assets: EstateAsset[];
  /** Table-level lineage, as indexes in `assets`. */
  dependencies: [from: number, to: number][];
}

const classesOf = oncePerCatalog((catalog, policy): Map<Asset, DataClass[]> => {
  const holders = registerOf(catalog, policy).flatMap(({ column, dataClass }) => {
    const readers = catalog.edgesOutOf(column).flatMap(({ to, kind }) => {
      return isColumn(to) || to.kind === 'dataset' || kind === 'indirect' ? [] : to;
    });
    return [column.asset, ...readers].map((asset) => ({ asset, dataClass }));
  });
  return new Map(
    [...groupBy(holders, ({ asset }) => asset)].map(([asset, held]) => [
      asset,
      held.map(({ dataClass }) => dataClass),
    ]),
  );
});

/** Every live asset, and whatever else one of them reads. */
export function estateView({ catalog, policy, summarize }: ViewContext): EstateView {
  const classes = classesOf(catalog, policy);
  const isLive = ({ presence }: Asset): boolean => presence === 'live';
  const assets = catalog.assets.filter((asset) => isLive(asset) || catalog.readersOf(asset).some(isLive));
  const indexes = new Map(assets.map((asset, index) => [asset, index]));
  return {
    assets: assets.map((asset) => ({
      ...summarize(asset),
      folder: folderOf(asset),
      columnCount: asset.columns.length,
      dataClass: DATA_CLASSES.find((dataClass) => classes.get(asset)?.includes(dataClass)) ?? null,
      hasKnownColumns: isLive(asset) && hasKnownColumns(catalog, asset),
    })),
    dependencies: assets.flatMap((asset, from) =>
      catalog.readersOf(asset).flatMap((reader): [number, number][] => {
        const to = indexes.get(reader);
        return to === undefined ? [] : [[from, to]];
      }),
    ),
  };
}

function hasKnownColumns(catalog: Catalog, asset: Asset): boolean {
  if (asset.kind === 'dataset') return asset.hasSchema;
  const traced = new Set(catalog.edgesIntoAsset(asset).map(({ from }) => from.asset));
  return traced.size > 0 && catalog.sourcesOf(asset).every((source) => traced.has(source));
}
