import { append, groupBy, unique } from '@/engine/base/collections';
import { idOf } from '@/engine/catalog/aspects/urn';
import { answerableOwners } from '@/engine/catalog/asset-summary';
import type { DbtNode, Manifest } from '@/engine/catalog/dbt/artifacts';
import { ownersOf } from '@/engine/catalog/dbt/describe-node';
import { INLINED_PREFIX } from '@/engine/catalog/dbt/inlined-models';
import { isEphemeral, urnOfNode } from '@/engine/catalog/dbt/node-graph';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { ownColumnsOf } from '@/engine/change/diff-schema';
import { type Dialect, dialectOf } from '@/engine/sql/dialects';
import type { Leftover, Obstacle } from './plan';

/** A dbt project as it lies on disk. */
export interface ProjectFiles {
  name: string;
  manifest: Manifest;
  /** The text of its SQL, YAML and seeds, by their paths from its folder. */
  files: ReadonlyMap<string, string>;
}

export interface ProjectNode extends DbtNode {
  id: string;
  path: string;
  asset: Asset | undefined;
}

const RELATIONS = /^(source|seed|snapshot|model)$/;

/** A project's nodes, tied to a catalog's assets. */
export class Project {
  readonly name: string;
  readonly files: ReadonlyMap<string, string>;
  readonly dialect: Dialect;
  /** Each comes after those that it reads. */
  readonly nodes: readonly ProjectNode[];
  readonly byId: ReadonlyMap<string, ProjectNode>;
  private readonly manifest: Manifest;
  private readonly byTableName = new Map<string, ProjectNode[]>();
  private readonly byAsset: Map<Asset | undefined, ProjectNode[]>;

  /** `written` has the project's ephemeral models, and whatever in it reads a column besides a model's SQL. */
  constructor(
    { name, manifest, files }: ProjectFiles,
    catalog: Catalog,
    readonly written = catalog,
  ) {
    this.name = name;
    this.files = files;
    this.manifest = manifest;
    this.dialect = dialectOf(manifest.metadata.adapter_type ?? undefined);
    const live = catalog.assets.filter(({ kind, presence }) => kind === 'dataset' && presence === 'live');
    const assetsById = groupBy(live, ({ customProperties }) => customProperties.dbt_unique_id);
    this.nodes = inBuildOrder({ ...manifest.sources, ...manifest.nodes }).map(([id, node]) => {
      const isStored = RELATIONS.test(node.resource_type) && !isEphemeral(node);
      const asset = isStored ? (catalog.byUrn.get(urnOfNode(node)) ?? assetsById.get(id)?.[0]) : undefined;
      return { ...node, id, asset, path: node.original_file_path?.replaceAll('\\', '/') ?? '' };
    });
    this.byId = new Map(this.nodes.map((node) => [node.id, node]));
    this.byAsset = groupBy(this.nodes, ({ asset }) => asset);
    for (const node of this.nodes)
      if (RELATIONS.test(node.resource_type)) append(this.byTableName, tableNameOf(node).at(-1) ?? '', node);
  }

  /** A table that is both a seed and a source is the seed. */
  nodeOf(asset: Asset | undefined): ProjectNode | undefined {
    return preferBuilt(asset ? (this.byAsset.get(asset) ?? []) : []);
  }

  writtenTableOf(node: ProjectNode): Asset | undefined {
    return this.written.byUrn.get(urnOfNode(node));
  }

  /** The nodes that stand for the same table, this one among them. */
  twinsOf(node: ProjectNode): ProjectNode[] {
    return (node.asset && this.byAsset.get(node.asset)) || [node];
  }

  /** The ephemeral models that dbt pastes into the node. */
  inlinedInto(node: ProjectNode): ProjectNode[] {
    const parentsOf = ({ depends_on: dependencies }: ProjectNode): ProjectNode[] =>
      (dependencies?.nodes ?? []).flatMap((id) => this.byId.get(id) ?? []).filter(isEphemeral);
    return [...walk(parentsOf(node), parentsOf).keys()];
  }

  /** The node that a table's name in compiled SQL stands for. */
  findTable(written: readonly string[]): ProjectNode | undefined {
    const parts = written.map((part) => part.toLowerCase());
    const matches = (this.byTableName.get(parts.at(-1) ?? '') ?? []).filter((node) =>
      tableNameOf(node)
        .slice(-parts.length)
        .every((part, at, own) => part === parts.at(at - own.length)),
    );
    return unique(matches.map((node) => tableNameOf(node).join())).length === 1
      ? preferBuilt(matches)
      : undefined;
  }

  leftover(node: ProjectNode, obstacle: Obstacle, path = node.path): Leftover {
    const owners = node.asset
      ? answerableOwners(node.asset).map(({ name }) => name)
      : (ownersOf(node, this.manifest.groups).owners ?? []).map(({ owner }) => idOf(owner));
    return { ...obstacle, name: node.name, asset: node.asset?.urn ?? null, path, owners: unique(owners) };
  }
}

/** The columns that a star over the asset yields, which leaves out the fields of structs. */
export function topLevelColumnsOf(asset: Asset): string[] {
  const names = ownColumnsOf(asset).map(({ name }) => name);
  return names.filter((name) => !name.includes('.') || !names.includes(name.slice(0, name.indexOf('.'))));
}

/** The name of a source, which the manifest that Lineament reads holds only in the id. */
export function sourceNameOf({ id, name, package_name: home }: ProjectNode): string {
  return id.slice(`source.${home}.`.length, -`.${name}`.length);
}

function tableNameOf(node: DbtNode): string[] {
  if (isEphemeral(node)) return [`${INLINED_PREFIX}${node.alias || node.name}`.toLowerCase()];
  return [node.database, node.schema, node.identifier || node.alias || node.name].flatMap(
    (part) => part?.trim().replaceAll(/["`]/g, '').toLowerCase() || [],
  );
}

function preferBuilt(nodes: readonly ProjectNode[]): ProjectNode | undefined {
  return nodes.find(({ resource_type: type }) => type !== 'source') ?? nodes[0];
}

/** Depth first, on a stack of its own, which a long chain cannot overflow. */
function inBuildOrder(nodes: Record<string, DbtNode>): [string, DbtNode][] {
  const ordered: [string, DbtNode][] = [];
  const seen = new Set<string>();
  const stack: { entry?: [string, DbtNode]; waiting: string[] }[] = [
    { waiting: Object.keys(nodes).sort().reverse() },
  ];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const id = top.waiting.pop();
    if (id === undefined) {
      if (top.entry) ordered.push(top.entry);
      stack.pop();
      continue;
    }
    const node = nodes[id];
    if (node && !seen.has(id))
      stack.push({ entry: [id, node], waiting: node.depends_on?.nodes?.toReversed() ?? [] });
    seen.add(id);
  }
  return ordered;
}
