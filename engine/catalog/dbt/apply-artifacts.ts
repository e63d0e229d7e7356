import { groupBy, unique, uniqueBy } from '@/engine/base/collections';
import { capitalize } from '@/engine/base/prose';
import type { AspectName, Aspects } from '@/engine/catalog/aspects/schemas';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { dataChangeOf } from '@/engine/catalog/aspects/times';
import { decodePart, encodePart, entityTypeOf, factsOf, fieldUrn } from '@/engine/catalog/aspects/urn';
import { applyDbtContract } from '@/engine/catalog/contracts/dbt-assertion';
import type { Artifacts, CatalogTable, DbtNode, Exposure, Manifest } from './artifacts';
import { toEphemeralUrn } from './as-written';
import { listsOfModel } from './column-lists/lists-of-models';
import {
  columnAspectsOf,
  freshnessOf,
  lastLoadOf,
  metaOf,
  ownersOf,
  TAG_PREFIX,
  tagsOf,
} from './describe-node';
import { dbtFactsOf } from './node-facts';
import { type GraphNode, isEphemeral, NodeGraph, type NodeLookups, urnOfNode } from './node-graph';
import type { NodeMemory } from './node-memory';
import { relationshipOf } from './relationships';
import type { SeedColumn } from './seed';
import { findSites } from './sites/find-sites';

export interface ArtifactOptions {
  /** No change will be judged, so the project's Jinja, tests and hooks need not be read. That saves a quarter of the time. */
  isLineageOnly?: boolean;
  memory?: NodeMemory;
}

/** Translates a dbt project into aspects, laid over whatever the store holds from DataHub. */
export function applyArtifacts(
  store: AspectStore,
  artifacts: Artifacts,
  { isLineageOnly, memory }: ArtifactOptions = {},
): void {
  const { manifest, catalog, seeds, sources } = artifacts;
  store.noteObservation(sources?.metadata?.generated_at ?? manifest.metadata.generated_at);
  for (const { snapshotted_at } of sources?.results ?? []) store.noteObservation(snapshotted_at);
  const graph = new NodeGraph(manifest, memory);
  const { nodes } = graph;
  const findTwin = createTwinFinder(store);
  const sites = isLineageOnly ? undefined : findSites(graph);

  for (const node of graph.tables) {
    const urn = urnOfNode(node);
    const twin = findTwin(node.id, urn);
    const table = catalog?.nodes[node.id] ?? catalog?.sources?.[node.id];
    const header = seeds?.get(node.id);
    overlay(store, isEphemeral(node) ? toEphemeralUrn(urn) : urn, {
      ...graph.reuse(describeRelation, node, { table, header, groups: manifest.groups }),
      operation: lastLoadOf(node.id, artifacts),
      upstreamLineage: graph.reuse(lineageOf, node),
      siblings: twin ? { siblings: [twin], primary: false } : undefined,
      dbtNode: dbtFactsOf(node, graph, {
        sites: sites?.get(urn),
        columnLists: isLineageOnly ? undefined : graph.reuse(listsOfModel, node),
        header,
      }),
    });
    if (node.config?.contract?.enforced && !isEphemeral(node)) applyDbtContract(store, urn, node);
  }

  for (const { child, column, parent, field } of [...nodes.values()].flatMap(relationshipOf)) {
    const [from, to] = [nodes.get(child), nodes.get(parent)].map((node) => node && urnOfNode(node));
    const schema = from ? store.get(from).schemaMetadata : undefined;
    if (!from || !to || !schema) continue;
    const key = { sourceFields: [fieldUrn(from, column)], foreignFields: [fieldUrn(to, field)] };
    store.touch(from).schemaMetadata = { ...schema, foreignKeys: [...(schema.foreignKeys ?? []), key] };
  }

  for (const [id, exposure] of Object.entries(manifest.exposures ?? {})) {
    overlay(store, `urn:li:dashboard:(dbt,${encodePart(id)})`, {
      dashboardInfo: {
        title: exposure.label || exposure.name,
        description: exposure.description,
        externalUrl: exposure.url,
        datasets: upstreamsOf(exposure, graph),
        customProperties: {
          ...Object.fromEntries(metaOf(exposure)),
          dbt_unique_id: id,
          dbt_package_name: exposure.package_name,
        },
      },
      subTypes: { typeNames: [capitalize(exposure.type ?? 'exposure')] },
      ownership: ownersOf(exposure, manifest.groups),
      globalTags: tagsOf(exposure),
    });
  }
}

function upstreamsOf(node: DbtNode | Exposure, graph: NodeLookups): string[] {
  return unique(
    graph.ancestorsOf(node).flatMap((ancestor) => (isEphemeral(ancestor) ? [] : urnOfNode(ancestor))),
  );
}

function lineageOf(node: GraphNode, graph: NodeLookups): Aspects['upstreamLineage'] {
  return { upstreams: upstreamsOf(node, graph).map((dataset) => ({ dataset, type: 'TRANSFORMED' })) };
}

/** What is said of a relation outside its node. */
interface Surroundings extends Pick<Manifest, 'groups'> {
  table: CatalogTable | undefined;
  header: SeedColumn[] | undefined;
}

function describeRelation(
  node: GraphNode,
  { project }: NodeLookups,
  { table, header, groups }: Surroundings,
): Aspects {
  const { id, resource_type: type, raw_code: raw, compiled_code: compiled } = node;
  return {
    ...columnAspectsOf(node, table, header),
    status: { removed: false },
    datasetProperties: {
      name: type === 'source' ? node.identifier || node.name : node.name,
      description: node.description,
      customProperties: {
        ...Object.fromEntries([...metaOf(node), ...freshnessOf(node)]),
        dbt_unique_id: id,
        dbt_package_name: node.package_name,
        // The URN has these in lower case and joined by dots, which is too little to query the table.
        dbt_database: node.database,
        dbt_schema: node.schema,
        ...(node.config?.schema && { dbt_custom_schema: node.config.schema }),
        dbt_identifier: node.identifier || node.alias || node.name,
        dbt_file_path: node.original_file_path,
        materialization: node.config?.materialized,
        manifest_adapter: project.adapter,
        read_from: 'dbt artifacts',
      },
    },
    subTypes: { typeNames: [capitalize(type)] },
    ownership: ownersOf(node, groups),
    globalTags: tagsOf(node),
    viewProperties:
      type === 'model' || type === 'snapshot'
        ? {
            viewLanguage: node.language ?? 'sql',
            viewLogic: raw,
            formattedViewLogic: compiled,
          }
        : undefined,
  };
}

/** Finds DataHub's own copy of a node, where its URN differs: by its dbt id, then by a unique end of its name. */
function createTwinFinder(store: AspectStore): (id: string, urn: string) => string | undefined {
  const known = [...store.entities]
    .filter(([urn, { status }]) => entityTypeOf(urn) === 'dataset' && !status?.removed)
    .map(([urn]) => urn);
  const nameOf = (urn: string): string => factsOf(urn).name.toLowerCase();
  const byId = groupBy(known, (urn) => store.get(urn).datasetProperties?.customProperties?.dbt_unique_id);
  const byTable = groupBy(
    known.filter((urn) => factsOf(urn).platform === 'dbt'),
    (urn) => nameOf(urn).split('.').at(-1),
  );
  return (id, urn) => {
    const name = nameOf(urn);
    const sameId = byId.get(id) ?? [];
    const sameName = (byTable.get(name.split('.').at(-1)) ?? []).filter((other) =>
      `.${nameOf(other)}`.endsWith(`.${name}`),
    );
    const inProduction = (urns: string[]): string[] =>
      urns.filter((other) => factsOf(other).environment === 'PROD');
    const matches = [sameId, inProduction(sameId), sameName, inProduction(sameName)].find(
      ({ length }) => length === 1,
    );
    return matches?.find((twin) => twin !== urn);
  };
}

/** The project knows the SQL and the columns best, but must not wipe the labels, owners and lineage that DataHub has. */
function overlay(store: AspectStore, urn: string, fresh: Aspects): void {
  const held = store.touch(urn);
  const both = <Member>(read: (aspects: Aspects) => Member[] | null | undefined): Member[] => {
    const [theirs, ours] = [read(held), read(fresh) ?? []];
    return theirs?.length ? uniqueBy([...theirs, ...ours], (member) => JSON.stringify(member)) : ours;
  };
  const heldLabels = fresh.schemaMetadata
    ? held.schemaMetadata?.fields.filter((field) => field.globalTags || field.glossaryTerms)
    : undefined;

  const merged: Aspects = {
    ...fresh,
    ownership: { owners: both((aspects) => aspects.ownership?.owners) },
    globalTags: { tags: both((aspects) => aspects.globalTags?.tags) },
    editableSchemaMetadata: {
      editableSchemaFieldInfo: [
        ...(heldLabels ?? []),
        ...both((aspects) => aspects.editableSchemaMetadata?.editableSchemaFieldInfo),
      ],
    },
    upstreamLineage: fresh.upstreamLineage && {
      ...held.upstreamLineage,
      upstreams: both((aspects) => aspects.upstreamLineage?.upstreams),
    },
    siblings: fresh.siblings && {
      ...fresh.siblings,
      siblings: both((aspects) => aspects.siblings?.siblings),
    },
    datasetProperties: fresh.datasetProperties && {
      ...held.datasetProperties,
      ...fresh.datasetProperties,
      description: fresh.datasetProperties.description || held.datasetProperties?.description,
      customProperties: {
        ...held.datasetProperties?.customProperties,
        ...fresh.datasetProperties.customProperties,
      },
    },
    operation:
      (dataChangeOf(fresh.operation) ?? 0) > (dataChangeOf(held.operation) ?? 0)
        ? fresh.operation
        : undefined,
    // A manifest that is only parsed has no compiled SQL, while DataHub's copy may.
    viewProperties:
      fresh.viewProperties?.formattedViewLogic || !held.viewProperties?.formattedViewLogic
        ? fresh.viewProperties
        : undefined,
  };
  for (const name of Object.keys(merged) as AspectName[])
    if (merged[name] !== undefined) (held as Record<AspectName, unknown>)[name] = merged[name];

  const columnTags =
    fresh.editableSchemaMetadata?.editableSchemaFieldInfo?.flatMap(
      ({ globalTags }) => globalTags?.tags ?? [],
    ) ?? [];
  for (const { tag } of [...(fresh.globalTags?.tags ?? []), ...columnTags]) {
    store.touch(tag).tagProperties ??= { name: decodePart(tag.slice(TAG_PREFIX.length)) };
  }
}
