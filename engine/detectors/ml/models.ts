import { memoizeWeakly, NONE, uniqueBy } from '@/engine/base/collections';
import { decodePart, partsOf } from '@/engine/catalog/aspects/urn';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { type FeatureColumns, featureColumnsOf } from './feature-columns';

/** A feature of a model, or a table that it was trained on. */
export interface Input extends FeatureColumns {
  asset: Asset;
  /** The assets from the input's columns or datasets on to the model, which is last. */
  onward: Asset[];
}

export interface Model {
  asset: Asset;
  deployments: Asset[];
  inputs: Input[];
  /** Its training jobs' inputs. They stand for its inputs only if it has no features. */
  trainingTables: Asset[];
  /** Features that it lists and the catalog lacks. */
  missing: Asset[];
}

export const modelsOf = memoizeWeakly((catalog: Catalog): Model[] =>
  catalog.assets
    .filter(({ kind, presence }) => kind === 'model' && presence === 'live')
    .map((asset) => readModel(catalog, asset)),
);

export function hasMlAssets({ assets }: Catalog): boolean {
  return assets.some(({ kind }) => kind === 'model' || kind === 'feature');
}

function readModel(catalog: Catalog, model: Asset): Model {
  const sourcesOf = (asset: Asset, kind: Asset['kind']): Asset[] =>
    catalog.sourcesOf(asset).filter((source) => source.kind === kind);
  const trainedOn = (onward: [Asset, ...Asset[]]): Input[] =>
    sourcesOf(onward[0], 'dataset').map((asset) => ({
      asset,
      onward,
      tier: 'dataset',
      columns: asset.presence === 'removed' ? NONE : asset.columns,
      datasets: [asset],
    }));

  const listed = sourcesOf(model, 'feature');
  const features = listed
    .filter(({ presence }) => presence === 'live')
    .map((asset) => ({ asset, onward: [asset, model], ...featureColumnsOf(catalog, asset) }));
  const training = uniqueBy(
    [...trainedOn([model]), ...sourcesOf(model, 'job').flatMap((job) => trainedOn([job, model]))],
    ({ asset }) => asset,
  );
  return {
    asset: model,
    deployments: catalog
      .readersOf(model)
      .filter(({ kind, presence }) => kind === 'deployment' && presence !== 'removed'),
    inputs: features.length > 0 ? features : training,
    trainingTables: training.map(({ asset }) => asset),
    missing: listed.filter(({ presence }) => presence !== 'live'),
  };
}

/** The two sides of a feature share a name, so its feature table goes in front. */
export function nameOfInput(asset: Asset): string {
  return asset.kind === 'feature' ? `${featureTableOf(asset)}.${asset.name}` : asset.name;
}

/** The name of its feature table, or else the namespace in its URN. */
export function featureTableOf({ container, urn }: Asset): string {
  return container?.path.at(-1) ?? decodePart(partsOf(urn)[0] ?? '');
}

/** Property names are typed by hand, in any case. */
export function customProperty({ customProperties }: Asset, name: string): unknown {
  const wanted = name.toLowerCase();
  return Object.entries(customProperties).find(([key]) => key.toLowerCase() === wanted)?.[1];
}
