import { append, isPresent, unique } from '@/engine/base/collections';
import type { AspectStore } from './aspects/store';
import { parseFieldUrn } from './aspects/urn';
import type { CatalogParts } from './sql-lineage';
import type { Asset, Column } from './types';

/** A name, with its table's in front if it has one. A function's name is left out. */
const REFERENCE =
  /(?<![\p{L}\p{N}_$.])(?:([\p{L}_][\p{L}\p{N}_$]*)\.)?([\p{L}_][\p{L}\p{N}_$]*)(?![\p{L}\p{N}_$.]|\s*\()/gu;
const KEYWORD =
  /^(and|as|between|case|distinct|else|end|false|in|is|like|not|null|or|then|true|when|where)$/i;

/**
 * A metric need not state its upstreams. It then reads the tables of its semantic model, and of their columns
 * those that its expression names.
 */
export function bridgeMetrics(store: AspectStore, parts: CatalogParts): void {
  const { assets, assetFor, lineage } = parts;
  const metrics = assets.filter(({ kind, presence }) => kind === 'metric' && presence === 'live');
  if (metrics.length === 0) return;
  const members = tablesOfSemanticModels(store);

  for (const metric of metrics) {
    const { metricInfo: info, metricUpstreams: stated } = store.get(metric.urn);
    // Its stated fields may leave out one that only its filter names.
    const fields =
      stated?.fieldUpstreams?.flatMap(({ destinationUrn }) => parseFieldUrn(destinationUrn)?.parent ?? []) ??
      [];
    const urns = [
      ...(stated?.datasetUpstreams?.map(({ destinationUrn }) => destinationUrn) ?? []),
      ...fields,
    ];
    const tables = unique(
      (urns.length > 0 ? urns : (members.get(info?.semanticModel ?? '') ?? []))
        .map(assetFor)
        .filter(isPresent),
    );
    const expression = info?.expression?.dialects?.[0]?.expression ?? '';
    const columns = columnsNamedIn(expression, tables, store, parts);
    if (columns.length + fields.length === 0)
      for (const table of tables) lineage.addTableRead(table, metric, null);
    for (const { asset, name } of columns) {
      lineage.addInferred(
        { asset, path: name },
        { asset: metric, path: null },
        { kind: 'transform', origin: 'catalog', expression, confidence: 1, via: null },
        false,
      );
    }
  }
}

/** Writers state it on the model, on its tables, or on both. */
function tablesOfSemanticModels(store: AspectStore): Map<string, string[]> {
  const members = new Map<string, string[]>();
  for (const [urn, { semanticModelInfo, semanticModelProperties }] of store.entities) {
    for (const table of semanticModelInfo?.datasets ?? []) append(members, urn, table);
    if (semanticModelProperties?.semanticModel) append(members, semanticModelProperties.semanticModel, urn);
  }
  return members;
}

/** None unless every name in it is a column, since one that is not may stand for any. */
function columnsNamedIn(
  expression: string,
  tables: readonly Asset[],
  store: AspectStore,
  { columns }: CatalogParts,
): Column[] {
  const isCalled = (table: Asset, name: string): boolean =>
    [store.get(table.urn).semanticModelProperties?.alias, table.name].some(
      (known) => known?.toLowerCase() === name.toLowerCase(),
    );
  const bare = expression.replace(/'(?:[^']|'')*'/g, ' ').replace(/["`]/g, '');
  const meanings = [...bare.matchAll(REFERENCE)]
    .filter(([text]) => !KEYWORD.test(text))
    .map(([, table, name = '']) =>
      tables
        .filter((candidate) => table === undefined || isCalled(candidate, table))
        .flatMap((candidate) => columns.find(candidate, name) ?? []),
    );
  return meanings.every(({ length }) => length === 1) && !/\w\.\w+\.\w/.test(bare) ? meanings.flat() : [];
}
