import { mention, mentionAll } from '@/engine/catalog/asset-summary';
import { ColumnLookup } from '@/engine/catalog/column-lookup';
import { assetOf, placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog, DanglingEdge, Vertex } from '@/engine/catalog/types';
import type { Severity } from '@/engine/findings/severity';
import { dependentsOf, isConsumer } from '@/engine/graph/reach';
import { groupBy, isPresent, memoize, unique } from '@/engine/util/collections';
import { count, listOf } from '@/engine/util/prose';
import type { Detector, DetectorContext, Draft, Gap } from './detector';

export const lineageBreak: Detector = {
  name: 'lineage-break',
  title: 'Broken lineage',
  description: 'An upstream is deleted, or a column that is read is gone.',
  reliesOn: ['upstreamLineage', 'dataJobInputOutput', 'inputFields', 'schemaMetadata', 'status'],

  run(context) {
    const { catalog, canJudge } = context;
    const history = createHistory(context);
    const isRead = (asset: Asset): boolean => catalog.readersOf(asset).some(({ to }) => canJudge(to));
    const missing = catalog.assets.filter((asset) => asset.presence !== 'live' && isRead(asset));
    const deleted = new Set(
      missing.filter((asset) => asset.presence === 'removed' || history.hadAsset(asset)),
    );

    const brokenReads = [...catalog.dangling, ...readsOfAliasColumns(catalog, history)].filter(
      ({ from, to }) => from.isMissing && canJudge(from.asset) && canJudge(to.asset),
    );
    const dropped = groupBy(brokenReads, ({ from }) => {
      const name = history.nameOfColumn(from.asset, from.column ?? '');
      return name === undefined ? null : `${from.asset.id} ${name}`;
    });
    const unexplained = dropped.get(null) ?? [];
    dropped.delete(null);
    const explained = new Set([...dropped.values()].flat());

    return {
      drafts: [
        ...[...deleted].map((asset) => deletedUpstream(asset, context)),
        ...[...dropped.values()].flatMap((edges) => droppedColumn(edges, history, catalog)),
      ],
      gaps: [
        neverIngested(missing.filter((asset) => !deleted.has(asset))),
        danglingEdges(
          catalog.dangling.filter((edge) => !explained.has(edge) && !deleted.has(edge.from.asset)),
        ),
        lostSchemas(
          catalog.assets.filter((asset) => canJudge(asset) && !asset.hasSchema && history.hadSchema(asset)),
        ),
        withoutBaseline(context.baseline ? [] : unexplained),
      ],
    };
  },
};

interface History {
  hadAsset(asset: Asset): boolean;
  hadSchema(asset: Asset): boolean;
  /** How the column was spelled while it existed. */
  nameOfColumn(asset: Asset, column: string): string | undefined;
}

/** What existed before, by the baseline or by a finding that is still unresolved. */
function createHistory({ catalog, baseline, earlier }: DetectorContext): History {
  const reported = groupBy(earlier, ({ asset }) => catalog.byUrn.get(asset));
  const reportedColumns = (asset: Asset): string[] =>
    (reported.get(asset) ?? []).flatMap(({ columns }) => columns);
  const before = (asset: Asset): Asset | undefined =>
    [asset.urn, ...asset.aliases]
      .map((urn) => baseline?.byUrn.get(urn))
      .find((was) => was?.presence === 'live');
  const schemaBefore = memoize((asset: Asset): ColumnLookup => {
    const was = before(asset);
    return new ColumnLookup(was?.hasSchema ? was.columns.filter((column) => !column.isOnlyInAlias) : []);
  });
  return {
    hadAsset: (asset) => before(asset) !== undefined || reported.has(asset),
    hadSchema: (asset) => Boolean(before(asset)?.hasSchema) || reportedColumns(asset).length > 0,
    nameOfColumn: (asset, column) =>
      schemaBefore(asset).find(column)?.name ??
      reportedColumns(asset).find((name) => name.toLowerCase() === column.toLowerCase()),
  };
}

/** A dbt node goes on listing a column after its table has dropped it, so those edges do not dangle. */
function readsOfAliasColumns(catalog: Catalog, history: History): DanglingEdge[] {
  return catalog.columns
    .filter(
      ({ isOnlyInAlias, asset, name }) => isOnlyInAlias && history.nameOfColumn(asset, name) !== undefined,
    )
    .flatMap(catalog.edgesOutOf)
    .map(({ from, to }) => ({
      from: { asset: from.asset, column: from.name, isMissing: true },
      to: { asset: assetOf(to), column: placeOf(to).column, isMissing: false },
    }));
}

function deletedUpstream(asset: Asset, { catalog, canJudge }: DetectorContext): Draft {
  const readers = catalog
    .readersOf(asset)
    .map(({ to }) => to)
    .filter(canJudge);
  const reads = asset.columns
    .flatMap((column) => catalog.edgesOutOf(column))
    .filter(({ to }) => canJudge(assetOf(to)));
  const traced = new Set(reads.map(({ to }) => assetOf(to)));
  const untraced = readers.filter((reader) => !traced.has(reader));
  const affected = unique([...reads.map(({ to }) => to), ...untraced]);
  const state = asset.presence === 'removed' ? 'is soft-deleted' : 'was in the baseline and is gone';
  return {
    cause: [asset],
    severity: severityOf(readers, catalog),
    title: `Deleted ${asset.kind} ${asset.name} is still read`,
    summary: `${mention(asset)} ${state}, but ${stillRead(readers)}.`,
    remedy:
      'Restore it if it was deleted by mistake. Otherwise point its readers elsewhere and ingest them again.',
    asset,
    columns: [],
    affected,
    proof: [...reads.map(({ from, to }) => [from, to]), ...untraced.map((reader) => [asset, reader])],
    evidence: [{ at: asset, text: `It ${state}.` }],
  };
}

function droppedColumn(edges: DanglingEdge[], history: History, catalog: Catalog): Draft[] {
  const source = edges[0]?.from;
  const name = source && history.nameOfColumn(source.asset, source.column ?? '');
  if (!source || name === undefined) return [];
  const { asset } = source;
  const affected = unique(
    edges.map(({ to }): Vertex => to.asset.columns.find((column) => column.name === to.column) ?? to.asset),
  );
  const readers = unique(affected.map(assetOf));
  return [
    {
      cause: [asset, name.toLowerCase()],
      severity: severityOf(affected, catalog),
      title: `Dropped column ${asset.name}.${name} is still read`,
      summary: `${name} is gone from ${mention(asset)}, but ${stillRead(readers)}.`,
      remedy: 'Restore the column, or change its readers and ingest them again.',
      asset,
      columns: [name],
      affected,
      // The edge from the column now dangles and proves nothing, so the proof is the tables' own lineage.
      proof: readers.map((reader) => dependencyPath(asset, reader, catalog)),
      evidence: [
        { at: asset, text: `Its schema had ${name} before, and has it no longer.` },
        ...affected.map((at) => ({ at, text: `Its lineage still names ${asset.name}.${name}.` })),
      ],
    },
  ];
}

/** A table feeds its reader directly or through a job, or feeds itself. */
function dependencyPath(source: Asset, reader: Asset, catalog: Catalog): Asset[] {
  const feeds = (from: Asset): boolean =>
    catalog.sourcesOf(reader).some((dependency) => dependency.from === from);
  if (source === reader) return [source];
  const job = feeds(source)
    ? undefined
    : catalog.readersOf(source).find(({ to }) => to.kind === 'job' && feeds(to))?.to;
  return [source, job, reader].filter(isPresent);
}

function stillRead(readers: Asset[]): string {
  return `${listOf(mentionAll(readers))} still ${readers.length === 1 ? 'reads' : 'read'} it`;
}

function severityOf(affected: Vertex[], catalog: Catalog): Severity {
  return [...affected.map(assetOf), ...dependentsOf(catalog, affected)].some(isConsumer)
    ? 'critical'
    : 'high';
}

function neverIngested(assets: Asset[]): Gap {
  const upstreams = count(assets.length, 'upstream was', 'upstreams were');
  return {
    reason: `${upstreams} never ingested, so nothing shows whether each still exists.`,
    assets,
    skipped: false,
  };
}

function danglingEdges(edges: DanglingEdge[]): Gap {
  const assets = unique(
    edges.flatMap(({ from, to }) => [from, to].filter((end) => end.isMissing).map((end) => end.asset)),
  );
  const named = count(edges.length, 'edge names', 'edges name');
  return {
    reason: `${named} a column that its schema lacks, and cannot be followed.`,
    assets,
    skipped: false,
  };
}

function lostSchemas(assets: Asset[]): Gap {
  const datasets = count(assets.length, 'dataset has', 'datasets have');
  return {
    reason: `${datasets} no schema any more, so dropped columns cannot be seen.`,
    assets,
    skipped: true,
  };
}

function withoutBaseline(edges: DanglingEdge[]): Gap {
  return {
    reason: 'With no baseline, a missing column that was dropped cannot be told from one that never existed.',
    assets: unique(edges.map(({ from }) => from.asset)),
    skipped: false,
  };
}
