import { pick } from '@/engine/base/collections';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Asset, Label } from '@/engine/catalog/types';
import { withCurrentDriftStatus } from '@/engine/contracts/results';
import type { LabelMeaning } from '@/engine/privacy/label-reader';
import type { Row } from './graph-view';
import type { ViewContext } from './view-context';

export interface LabelView extends Pick<Label, 'urn' | 'name' | 'kind'> {
  meaning: LabelMeaning | null;
}

export interface ColumnDetail extends Row {
  description: string | null;
  isKey: boolean;
  labels: LabelView[];
  sources: number;
  readers: number;
}

const FACTS = [
  'qualifiedName',
  'environment',
  'subtype',
  'externalUrl',
  'owners',
  'inheritedOwners',
  'domains',
  'properties',
  'usage',
  'hasSchema',
] as const;

export interface AssetDetail extends Pick<Asset, (typeof FACTS)[number]> {
  summary: AssetSummary;
  description: string | null;
  labels: LabelView[];
  columns: ColumnDetail[];
  upstream: AssetSummary[];
  downstream: AssetSummary[];
  /** Columns that lineage names and its schema lacks. */
  missingColumns: string[];
  /** Why its code could not be read whole. */
  blindSpots: string[];
  changedAt: string | null;
  deprecation: { note: string | null; replacement: AssetSummary | null } | null;
  /** dbt's thresholds for a source, in words. */
  freshness: string;
}

export function assetDetail(
  { catalog, labels, summarize, rowOf }: ViewContext,
  urn: string,
): AssetDetail | null {
  const asset = catalog.byUrn.get(urn);
  if (!asset) return null;
  const viewOf = (label: Label): LabelView => ({
    urn: label.urn,
    name: label.name,
    kind: label.kind,
    meaning: labels.meaningOf(label),
  });
  const missing = catalog.dangling
    .flatMap(({ from, to }) => [from, to])
    .filter((end) => end.isMissing && end.asset === asset);
  const replacement = catalog.byUrn.get(asset.deprecation?.replacement ?? '');
  return {
    ...pick(asset, FACTS),
    properties: withCurrentDriftStatus(asset, catalog),
    summary: summarize(asset),
    blindSpots: catalog.unparsed.filter((spot) => spot.asset === asset).map(({ reason }) => reason),
    changedAt: asset.lastChange && new Date(asset.lastChange.at).toJSON(),
    deprecation: asset.deprecation && {
      note: asset.deprecation.note,
      replacement: replacement ? summarize(replacement) : null,
    },
    freshness: ['warn', 'error']
      .flatMap((level) => {
        const limit = asset.customProperties[`freshness_${level}_after`];
        return limit ? `${level} after ${limit}` : [];
      })
      .join(', '),
    description: asset.descriptions[0] ?? null,
    labels: asset.labels.map(viewOf),
    columns: asset.columns.map((column) => ({
      ...rowOf(column),
      description: column.description,
      isKey: column.isKey,
      labels: column.labels.map(viewOf),
      sources: catalog.edgesInto(column).length,
      readers: catalog.edgesOutOf(column).length,
    })),
    upstream: catalog.sourcesOf(asset).map((source) => summarize(source)),
    downstream: catalog.readersOf(asset).map((reader) => summarize(reader)),
    missingColumns: [...new Set(missing.flatMap(({ column }) => column ?? []))],
  };
}
