import { indexLinks } from './adjacency';
import type { AspectStore } from './aspects/store';
import { entityTypeOf } from './aspects/urn';
import { createColumnSourceReader } from './column-sources';
import { ColumnTable } from './column-table';
import { readContracts } from './contracts/read-contracts';
import { findDamage } from './damage';
import { type CatalogInput, isStored, unfold } from './dbt/as-written';
import { createListReader } from './dbt/column-lists/lists-of-models';
import { projectTablesOf } from './dbt/site-scripts';
import { declaredLineageOf } from './declared-lineage';
import { assetKindOf, describeAsset, speakingUrns } from './describe-asset';
import { Directory } from './directory';
import { bridgeFeatures } from './feature-bridge';
import { foreignKeysOf } from './foreign-keys';
import { attachFormulas } from './formulas';
import { findFreshnessChecks } from './last-change';
import { LineageTable } from './lineage-table';
import { LinkJournal, type LinkMemory } from './link-journal';
import { mergeEdges } from './merge-edges';
import { bridgeMetrics } from './metric-bridge';
import { findParents } from './parents';
import { isColumn } from './place';
import { findSiblings } from './siblings';
import { type CatalogParts, type ParsedScript, SqlLineage } from './sql-lineage';
import { createStandInFinder } from './stand-in-owners';
import type { Asset, Catalog, Column, Dependency } from './types';
import { endOfUsage } from './usage';

export interface BuildOptions extends Pick<CatalogParts, 'isSqlNewer'> {
  /** It saves time, and makes no difference to the result. */
  memory?: LinkMemory;
}

/** A catalog's assets, columns and lineage as its source states them, before any SQL is read. */
export interface StatedCatalog extends Omit<CatalogParts, 'isSqlNewer'> {
  byUrn: ReadonlyMap<string, Asset>;
  urns: readonly string[];
  voicesOf(asset: Asset): string[];
}

/** `scripts` is the store's SQL, parsed. `stated` is added to, and so serves only once. */
export function buildCatalog(
  store: AspectStore,
  scripts: readonly ParsedScript[] = [],
  options: BuildOptions = {},
  stated?: StatedCatalog,
): Catalog {
  const catalog = assemble({ store, scripts }, options, stated);
  if (catalog.project.size === 0) return catalog;
  let written: Catalog | undefined;
  const buildAsWritten = (): Catalog =>
    (written ??= assemble(unfold({ store, scripts }), { isSqlNewer: true }));
  return { ...catalog, buildAsWritten };
}

export function readStated(store: AspectStore, options: BuildOptions = {}): StatedCatalog {
  // Newer SQL also marks assets and columns, which the journal does not note.
  const memory = options.isSqlNewer ? undefined : options.memory;
  const directory = new Directory(store, memory?.last?.labels);
  const columnSourcesOf = createColumnSourceReader(store, directory);
  const assetContext = {
    store,
    directory,
    parentsOf: findParents(store),
    checks: findFreshnessChecks(store),
    standInsFor: createStandInFinder(store, directory),
    usageEnd: endOfUsage(store),
  };
  const siblings = findSiblings(store);
  const columns = new ColumnTable(directory);
  const assets: Asset[] = [];
  const byUrn = new Map<string, Asset>();
  const voicesOf = (asset: Asset): string[] =>
    speakingUrns([asset.urn, ...asset.aliases], asset.presence, store);

  /** Assets come to exist on first mention, so lineage can name one that the source lacks. */
  const assetFor = (mentioned: string): Asset | undefined => {
    const known = byUrn.get(mentioned);
    const kind = known ? undefined : assetKindOf(mentioned);
    if (!kind) return known;
    const [urn = mentioned, ...aliases] = siblings.get(mentioned) ?? [];
    const described = describeAsset({ id: assets.length, urn, aliases, kind }, assetContext);
    const sources = columnSourcesOf(described, voicesOf(described));
    const asset = columns.addAsset(described, sources, journal.earlierAssetOf(urn));
    assets.push(asset);
    for (const name of [urn, ...aliases]) byUrn.set(name, asset);
    return asset;
  };
  const lineage = new LineageTable((urn) => journal.note(assetFor(urn)), columns);
  const journal = new LinkJournal({ byUrn, labels: directory.labels, columns, lineage }, memory);

  // Sorted, so that a file and a server, which list entities in different orders, give the same catalog.
  const urns = [...store.entities.keys()].sort();
  for (const urn of urns) assetFor(urn);

  for (const asset of assets.filter(({ presence }) => presence === 'live')) {
    for (const holder of voicesOf(asset)) {
      const input = declaredLineageOf(store.get(holder), store);
      journal.run({ holder, input, link: () => lineage.add(holder, journal.note(asset), input) });
    }
  }
  return { assets, byUrn, urns, assetFor, voicesOf, columns, lineage, journal };
}

function assemble(
  input: CatalogInput,
  options: BuildOptions,
  stated = readStated(input.store, options),
): Catalog {
  const { store, scripts } = input;
  const { assets, byUrn, urns, assetFor, voicesOf, columns, lineage, journal } = stated;
  const stored = scripts.filter(isStored);
  const sql = new SqlLineage(stored, { ...stated, isSqlNewer: options.isSqlNewer });

  // After the SQL, so that a note on a column that is gone does not enter an inferred schema.
  columns.addEdits();
  sql.linker.linkStarredColumns();
  bridgeFeatures(stated);
  bridgeMetrics(store, stated);
  columns.addFieldEntities();

  const findColumn = (urn: string, path: string): Column | undefined => {
    const asset = byUrn.get(urn);
    return asset?.hasSchema ? columns.resolve(asset, path) : undefined;
  };
  const foreignKeys = assets
    .filter(({ presence }) => presence === 'live')
    .flatMap(voicesOf)
    .flatMap((voice) => foreignKeysOf(store.get(voice).schemaMetadata, findColumn));

  const damage = findDamage(store, lineage.garbled, assetFor);
  const width = columns.columns.length;
  const edges = mergeEdges(lineage.edges, { assets: assets.length, columns: width });
  attachFormulas(stored, edges, assetFor);
  journal.close();

  const { dependencies } = lineage;
  const neighbours = (near: keyof Dependency, far: keyof Dependency): Catalog['readersOf'] =>
    indexLinks(
      dependencies.map((link) => link[far]),
      assets.length,
      (_, at) => dependencies[at]?.[near].id ?? -1,
    );
  return {
    assets,
    byUrn,
    columns: columns.columns,
    edges,
    dependencies,
    dangling: [...lineage.dangling.values()],
    unparsed: sql.blindSpots,
    damage,
    lostRecords: store.lostRecords,
    foreignKeys,
    contracts: readContracts(store, urns, byUrn),
    sqlFacts: sql.facts,
    columnListsOf: createListReader(store, sql.facts),
    project: projectTablesOf(input, byUrn),
    edgesOutOf: indexLinks(edges, width, ({ from }) => from.id),
    edgesInto: indexLinks(edges, width, ({ to }) => (isColumn(to) ? to.id : -1)),
    edgesIntoAsset: indexLinks(edges, assets.length, ({ to }) => (isColumn(to) ? -1 : to.id)),
    readersOf: neighbours('from', 'to'),
    sourcesOf: neighbours('to', 'from'),
    takenAt: store.takenAt,
    size: sizeOf(store, columns.inferredCount),
  };
}

function sizeOf(store: AspectStore, inferredColumns: number): Catalog['size'] {
  const size = { datasets: 0, columns: inferredColumns };
  for (const [urn, { status, schemaMetadata }] of store.entities) {
    if (entityTypeOf(urn) !== 'dataset' || status?.removed) continue;
    size.datasets++;
    size.columns += schemaMetadata?.fields.length ?? 0;
  }
  return size;
}
