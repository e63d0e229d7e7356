import { compareText, uniqueBy } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { squash } from '@/engine/base/words';
import { liveReadersOf } from '@/engine/catalog/graph/nearest-consumers';
import { dependentsOf, isConsumer } from '@/engine/catalog/graph/reach';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { ownColumnsOf } from '@/engine/change/diff-schema';
import { fullName } from '@/engine/detectors/repair-notes';
import type { Detector, DetectorContext, Draft, Gap } from '@/engine/findings/detector';
import type { Fix } from '@/engine/findings/fix';
import { chooseKeeper, describeStanding } from './choose-keeper';
import { type Cluster, clustersOf, isNamedAlike, mayBeReplicated, membersOf } from './clusters';
import { describeCluster, describeDifference } from './describe-cluster';
import { findLookAlikes, holdsData } from './look-alikes';
import { duplicateRepair } from './repair';
import { createNameReader, type NamedTable } from './table-name';

/** How much of a cluster its graph shows. */
const MAX_SHOWN = { tables: 8, columns: 6, readers: 3 };

export const silentDuplicate: Detector = {
  name: 'silent-duplicate',
  title: 'Silent duplicate',
  description: 'Tables have nearly the same columns, and no lineage explains it.',
  reliesOn: ['schemaMetadata', 'upstreamLineage', 'siblings', 'deprecation', 'status'],
  judgesPairs: true,

  run(context) {
    const { catalog, policy, exceptions, canJudge, carry } = context;
    const readName = createNameReader(policy.duplicates.variantWords);
    const tables = catalog.assets.filter(
      (asset) => holdsData(asset) && canJudge(asset) && !asset.deprecation,
    );
    const nameOf = carry('name', 'own', readName);
    const comparable = tables.filter(({ hasSchema }) => hasSchema).map((asset) => nameOf(asset));
    const groups = findLookAlikes(comparable, policy.duplicates, carry);

    // Code that could not be read may be just what copies the table.
    const opaque = new Set(catalog.unparsed.map(({ asset }) => asset));
    const found: Cluster[] = [];
    const unsure: Asset[] = [];
    for (const group of groups) {
      const clusters = clustersOf(group, catalog, exceptions);
      const readable = group.filter(({ asset }) => !opaque.has(asset));
      found.push(
        ...(readable.length === group.length ? clusters : clustersOf(readable, catalog, exceptions)),
      );
      for (const { asset } of clusters.flatMap(membersOf)) if (opaque.has(asset)) unsure.push(asset);
    }

    return {
      drafts: [...found, ...forcedClusters(found, readName, context)].map((cluster) =>
        draftOf(cluster, catalog),
      ),
      gaps: [
        gapOf(
          tables.filter(({ hasSchema }) => !hasSchema),
          'no schema to compare.',
        ),
        gapOf(unsure, "another's columns, and code that could not be read, which may explain it."),
      ],
    };
  },
};

function gapOf(assets: Asset[], reason: string): Gap {
  return { reason: `${count(assets.length, 'table has', 'tables have')} ${reason}`, assets, skipped: true };
}

function forcedClusters(
  found: readonly Cluster[],
  readName: (asset: Asset) => NamedTable,
  { catalog, exceptions, canJudge }: DetectorContext,
): Cluster[] {
  const clusterOf = new Map(
    found.flatMap((cluster) => membersOf(cluster).map(({ asset }) => [asset, cluster])),
  );
  const forced = exceptions.forced.flatMap(({ at, other, exception }): Cluster[] => {
    if (!other || isColumn(at) || [at, other].some((asset) => !canJudge(asset) || asset.deprecation))
      return [];
    if (
      exceptions.suppressesPair(at, other) ||
      (clusterOf.has(at) && clusterOf.get(at) === clusterOf.get(other))
    )
      return [];
    const [a, b] = [readName(at), readName(other)];
    const choice = chooseKeeper([a, b], catalog);
    return [{ ...choice, copies: [choice.keeper === a ? b : a], forcedBy: exception.reason }];
  });
  return uniqueBy(forced, ({ keeper, copies: [copy] }) => `${keeper.asset.id} ${copy.asset.id}`);
}

function draftOf(cluster: Cluster, catalog: Catalog): Draft {
  const [keeper, copy] = [cluster.keeper.asset, cluster.copies[0].asset];
  const copies = cluster.copies.map(({ asset }) => asset);
  const tables = [keeper, ...copies];
  // Which table to keep changes with their use, so the id comes from the one that is named like the original.
  const byName = membersOf(cluster)
    .sort(
      (a, b) => Number(a.isNamedAsCopy) - Number(b.isNamedAsCopy) || compareText(a.asset.urn, b.asset.urn),
    )
    .map(({ asset }) => asset);

  return {
    cause: byName.slice(0, cluster.forcedBy ? 2 : 1),
    severity: severityOf(keeper, copies, catalog),
    ...describeCluster(cluster),
    asset: copy,
    columns: [],
    extent: tables.map(fullName),
    affected: [...copies, keeper],
    proof: proofOf(tables, catalog),
    evidence: membersOf(cluster).map((table) => ({
      at: table.asset,
      text: `${count(ownColumnsOf(table.asset).length, 'column')}, ${describeStanding(table, catalog)}.${describeDifference(table.asset, keeper)}`,
    })),
    fix: (): Fix => ({
      files: [duplicateRepair(keeper, copies, catalog)],
      catalog:
        mayBeReplicated(cluster) || !isNamedAlike(cluster)
          ? undefined
          : {
              kind: 'deprecate',
              assets: copies,
              replacement: keeper,
              note: `A duplicate. Use ${fullName(keeper)} instead.`,
            },
    }),
  };
}

/** No edge joins duplicates, so the proof is the columns that they share, and who reads each. */
function proofOf(tables: readonly Asset[], catalog: Catalog): Vertex[][] {
  const shown = tables.slice(0, MAX_SHOWN.tables);
  const columnsOf = shown.map(
    (table) => new Map(ownColumnsOf(table).map((column) => [squash(column.name), column])),
  );
  const shared = [...(columnsOf[0]?.keys() ?? [])]
    .filter((name) => columnsOf.every((columns) => columns.has(name)))
    .slice(0, MAX_SHOWN.columns);
  return shown.flatMap((table, at) => [
    [table],
    ...shared.flatMap((name) => columnsOf[at]?.get(name) ?? []).map((column) => [column]),
    ...liveReadersOf(catalog, table)
      .slice(0, MAX_SHOWN.readers)
      .map((reader) => [table, reader]),
  ]);
}

/** Duplicates do harm when people get answers from more than one of them. */
function severityOf(keeper: Asset, copies: readonly Asset[], catalog: Catalog): Severity {
  const dependents = dependentsOf(catalog, copies);
  if (dependents.length === 0 && !copies.some(({ usage }) => usage)) return 'low';
  return dependents.some(isConsumer) && dependentsOf(catalog, [keeper]).some(isConsumer) ? 'high' : 'medium';
}
