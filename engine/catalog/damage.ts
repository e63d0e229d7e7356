import { compareText, uniqueBy } from '@/engine/base/collections';
import type { AspectName } from './aspects/schemas';
import type { AspectStore } from './aspects/store';
import { entityTypeOf } from './aspects/urn';
import type { Asset } from './types';

/** What a malformed record took with it. Lost lineage or SQL may have named any table. */
export type Loss = 'lineage' | 'SQL' | 'schema' | 'status';

/** An entity with a malformed record that bears on who reads what. A query, for one, has no asset. */
export interface Damage {
  urn: string;
  asset: Asset | undefined;
  loss: Loss;
}

/** Stands for every entity of a type that DataHub refused to list. */
export function everyUrnOf(entityType: string): string {
  return `urn:li:${entityType}:*`;
}

/** The worst first. Owners, labels and the like hide no reader, and are left to the detectors that rely on them. */
const LOSSES: readonly [entityType: string, AspectName, Loss][] = [
  ['dataset', 'upstreamLineage', 'lineage'],
  ['dataset', 'siblings', 'lineage'],
  ['dataJob', 'dataJobInputOutput', 'lineage'],
  ['chart', 'chartInfo', 'lineage'],
  ['chart', 'inputFields', 'lineage'],
  ['dashboard', 'dashboardInfo', 'lineage'],
  ['dashboard', 'inputFields', 'lineage'],
  ['metric', 'metricUpstreams', 'lineage'],
  ['metric', 'metricRelationships', 'lineage'],
  ['metric', 'metricInfo', 'lineage'],
  ['semanticModel', 'semanticModelInfo', 'lineage'],
  ['dataset', 'semanticModelProperties', 'lineage'],
  ['mlFeature', 'mlFeatureProperties', 'lineage'],
  ['mlPrimaryKey', 'mlPrimaryKeyProperties', 'lineage'],
  ['mlModel', 'mlModelProperties', 'lineage'],
  ['mlModel', 'mlModelTrainingData', 'lineage'],
  ['dataProcessInstance', 'dataProcessInstanceInput', 'lineage'],
  ['dataset', 'viewProperties', 'SQL'],
  ['dataJob', 'dataTransformLogic', 'SQL'],
  ['query', 'queryProperties', 'SQL'],
  ['dataset', 'schemaMetadata', 'schema'],
  ['dataset', 'status', 'status'],
];

/** `garbled` are the assets whose lineage was read, but names something that is no URN. */
export function findDamage(
  store: AspectStore,
  garbled: Iterable<Asset>,
  assetFor: (urn: string) => Asset | undefined,
): Damage[] {
  const unreadable = [...store.unreadable].toSorted(([a], [b]) => compareText(a, b));
  const found = LOSSES.flatMap(([type, aspect, loss]) =>
    unreadable
      .filter(([urn, names]) => names.has(aspect) && entityTypeOf(urn) === type)
      // What is deleted reads nothing, unless a lost record brought it back.
      .filter(([urn, names]) => names.has('status') || !store.get(urn).status?.removed)
      .map(([urn]): Damage => ({ urn, asset: assetFor(urn), loss })),
  );
  const misspelled = [...garbled].map((asset): Damage => ({ urn: asset.urn, asset, loss: 'lineage' }));
  return uniqueBy([...misspelled, ...found], ({ urn, asset }) => asset ?? urn);
}
