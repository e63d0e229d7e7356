import { unique } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { mention, mentionAll } from '@/engine/catalog/asset-summary';
import { hasExpired, needsShard } from '@/engine/catalog/date-shards';
import { dependentsOf, isConsumer } from '@/engine/catalog/graph/reach';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog, DanglingEdge, Vertex } from '@/engine/catalog/types';
import { counterpartIn } from '@/engine/change/counterpart';
import type { Detector, DetectorContext, Draft, Gap } from '@/engine/findings/detector';
import { lineageRepair } from './repair';

export const lineageBreak: Detector = {
  name: 'lineage-break',
  title: 'Broken lineage',
  description: 'An asset was deleted, but downstream assets still read it.',
  reliesOn: ['upstreamLineage', 'dataJobInputOutput', 'inputFields', 'schemaMetadata', 'status'],

  run(context) {
    const { catalog, canJudge } = context;
    const isRead = (asset: Asset): boolean =>
      catalog
        .readersOf(asset)
        .some((to) => canJudge(to) && (!hasExpired(asset, catalog) || needsShard(catalog, to, asset)));
    const missing = catalog.assets.filter((asset) => asset.presence !== 'live' && isRead(asset));
    const hasExisted = createHistory(context);
    const deleted = new Set(missing.filter((asset) => asset.presence === 'removed' || hasExisted(asset)));
    return {
      drafts: [...deleted].map((asset) => deletedUpstream(asset, context)),
      gaps: [
        neverIngested(missing.filter((asset) => !deleted.has(asset))),
        danglingEdges(catalog.dangling.filter(({ from }) => !deleted.has(from.asset))),
      ],
    };
  },
};

/** Whether an asset existed before, by the baseline or by a finding that is still unresolved. */
function createHistory({ catalog, baseline, earlier }: DetectorContext): (asset: Asset) => boolean {
  const reported = new Set(earlier.map(({ asset }) => catalog.byUrn.get(asset)));
  return (asset) =>
    reported.has(asset) || (baseline !== null && counterpartIn(baseline, asset) !== undefined);
}

function deletedUpstream(asset: Asset, { catalog, canJudge }: DetectorContext): Draft {
  const readers = catalog.readersOf(asset).filter(canJudge);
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
      'Restore it if it was deleted by mistake. Otherwise point the downstream assets at another source, and ingest their metadata again.',
    asset,
    columns: [],
    affected,
    proof: [...reads.map(({ from, to }) => [from, to]), ...untraced.map((reader) => [asset, reader])],
    evidence: [{ at: asset, text: `It ${state}.` }],
    fix: () => ({ files: [lineageRepair(asset, affected, catalog)] }),
  };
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
