import { isColumn, type Place } from '@/engine/catalog/place';
import type { AssetKind } from '@/engine/catalog/types';
import { type InputView, type ModelsView, modelsViewOf } from '@/engine/reports/views/model-view';
import type { LoadedSnapshot } from './loaded-snapshot';

export const modelQueries = {
  models(snapshot: LoadedSnapshot, _: null): Omit<ModelsView, 'inputsOf'> {
    const { models, featureCount } = modelsViewOf(snapshot);
    return { models, featureCount };
  },

  modelInputs(snapshot: LoadedSnapshot, urn: string): InputView[] | undefined {
    return modelsViewOf(snapshot).inputsOf(urn);
  },

  kindsOf({ find }: LoadedSnapshot, places: readonly Place[]): (AssetKind | 'column' | undefined)[] {
    return places.map(find).map((vertex) => vertex && (isColumn(vertex) ? 'column' : vertex.kind));
  },
};
