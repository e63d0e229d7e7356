import { append } from '@/engine/base/collections';
import type { AspectStore } from './aspects/store';
import { entityTypeOf, partsOf } from './aspects/urn';
import { urnsIn } from './declared-lineage';

/** Containers that are one authored document. A schema or a folder only stores what it holds. */
const DOCUMENT_TYPES = /^(workbook|report|semantic model|powerbi dataset)$/i;

/** Returns a function that gives the entities that an asset is a part of, and whose owners it inherits. */
export function findParents(store: AspectStore): (urn: string) => string[] {
  const listedIn = new Map<string, string[]>();
  for (const [urn, aspects] of store.entities) {
    const {
      status,
      dashboardInfo: dashboard,
      mlFeatureTableProperties: table,
      mlModelProperties: model,
    } = aspects;
    if (status?.removed || !(dashboard || table || model)) continue;
    const parts = urnsIn(
      dashboard?.charts,
      dashboard?.chartEdges,
      table?.mlFeatures,
      table?.mlPrimaryKeys,
      model?.deployments,
    );
    for (const part of parts) append(listedIn, part, urn);
  }

  return (urn) => {
    const { container, mlModelProperties, metricInfo } = store.get(urn);
    const containerTypes = container ? store.get(container.container).subTypes?.typeNames : undefined;
    return urnsIn(
      entityTypeOf(urn) === 'dataJob' ? partsOf(urn).slice(0, 1) : undefined,
      listedIn.get(urn),
      mlModelProperties?.groups,
      metricInfo?.semanticModel ? [metricInfo.semanticModel] : undefined,
      container && containerTypes?.some((type) => DOCUMENT_TYPES.test(type))
        ? [container.container]
        : undefined,
    );
  };
}
