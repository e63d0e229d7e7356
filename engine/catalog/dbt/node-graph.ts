import { groupBy, memoize, memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import { encodePart } from '@/engine/catalog/aspects/urn';
import { walk } from '@/engine/catalog/graph/walk';
import { dialectOf } from '@/engine/sql/dialects';
import type { DbtNode } from './artifacts';
import { INLINED_PREFIX, withoutInlinedModels } from './inlined-models';
import type { Lookup, NodeMemory } from './node-memory';
import type { Macro, ManifestNode, ProjectManifest } from './project-manifest';

/** Later ones overwrite earlier ones, so a relation that is both a source and a seed is described as the seed. */
export const RELATION_TYPES = ['source', 'seed', 'snapshot', 'model'];

export type GraphNode = ManifestNode & { id: string };

interface Dependent {
  depends_on?: { nodes?: string[] | null; macros?: string[] | null } | null;
}

export const isEphemeral = ({ config }: DbtNode): boolean => config?.materialized === 'ephemeral';

/** The URN that DataHub would give the node. */
export const urnOfNode = memoizeWeakly(
  (node: DbtNode): string =>
    `urn:li:dataset:(urn:li:dataPlatform:dbt,${encodePart(partsOfName(node).join('.').toLowerCase())},PROD)`,
);

/** What `ref()` writes for the node. */
export const relationOf = memoizeWeakly((node: ManifestNode): string => {
  if (isEphemeral(node)) return INLINED_PREFIX + (node.alias || node.name);
  return node.relation_name ?? partsOfName(node).join('.');
});

const identifierOf = memoizeWeakly((node: DbtNode) => partsOfName(node).at(-1)?.toLowerCase());

function partsOfName({ database, schema, identifier, alias, name }: DbtNode): string[] {
  return [database, schema, identifier || alias || name].flatMap(
    (part) => part?.trim().replaceAll(/["`]/g, '') || [],
  );
}

/** All that may be asked while one node is read. Each way to another node is noted, so that `reuse` is exact. */
export type NodeLookups = Omit<NodeGraph, 'manifest' | 'nodes' | 'tables' | 'reuse'>;

export type NodeReader<Value, Given = never> = (node: GraphNode, graph: NodeLookups, given: Given) => Value;

/** A manifest's nodes and macros, and what each depends on. */
export class NodeGraph {
  readonly nodes: ReadonlyMap<string, GraphNode>;
  /** The sources, seeds, snapshots and models, ephemeral or not. */
  readonly tables: readonly GraphNode[];
  readonly project: {
    name: string | null | undefined;
    adapter: string | null | undefined;
    macros: Record<string, Macro>;
  };
  private readonly indexes: Record<Lookup['index'], ReadonlyMap<string | undefined, GraphNode[]>>;
  private readonly macrosByName: Map<string, [string, Macro][]>;
  /** Those of the reading that is under way. */
  private lookups: Lookup[] | undefined;

  constructor(
    readonly manifest: ProjectManifest,
    private readonly memory?: NodeMemory,
  ) {
    const { metadata, macros } = manifest;
    this.project = { name: metadata.project_name, adapter: metadata.adapter_type, macros: macros ?? {} };
    const listed = Object.entries({ ...manifest.sources, ...manifest.nodes });
    const nodes = memory?.adopt(listed, this.project) ?? listed.map(([id, node]) => ({ ...node, id }));
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    this.tables = RELATION_TYPES.flatMap((type) => nodes.filter((node) => node.resource_type === type));
    this.indexes = {
      id: groupBy(this.tables, ({ id }) => id),
      name: groupBy(this.tables, ({ name }) => name),
      identifier: groupBy(this.tables, identifierOf),
      relation: groupBy(this.tables, relationOf),
    };
    // dbt's own macros and its adapters' name no column of the project.
    const isBuiltIn = new RegExp(`^macro\\.dbt(_${metadata.adapter_type}|_postgres|_spark)?\\.`);
    this.macrosByName = groupBy(
      Object.entries(this.project.macros).filter(([id]) => !isBuiltIn.test(id)),
      ([, { name }]) => name,
    );
  }

  /**
   * What `read` gives for a node. That is remembered while the node, the macros, the nodes that it looked up and the
   * plain data in `given` stay the same. So `read` must be the same function each time, and depend on its arguments alone.
   */
  reuse<Value, Given = undefined>(read: NodeReader<Value, Given>, node: GraphNode, given?: Given): Value {
    const readings = this.memory?.readingsOf(node);
    const known = readings?.get(read);
    if (known && isSameJson(known.given, given) && known.lookups.every((lookup) => this.stillHolds(lookup)))
      return known.value as Value;
    this.lookups = readings && [];
    const value = read(node, this, given as Given);
    readings?.set(read, { value, given, lookups: this.lookups ?? NONE });
    this.lookups = undefined;
    return value;
  }

  parentsOf(node: Dependent): GraphNode[] {
    return unique(node.depends_on?.nodes ?? []).flatMap((id) => this.lookUp('id', id));
  }

  /** An ephemeral model is a part of its readers, so its parents are theirs. */
  ancestorsOf(node: Dependent): GraphNode[] {
    return [...walk(this.parentsOf(node), (next) => (isEphemeral(next) ? this.parentsOf(next) : [])).keys()];
  }

  /** Its compiled SQL, without the copies of ephemeral models. */
  ownSqlOf({ compiled_code: sql }: ManifestNode): string | null | undefined {
    const { grammar } = dialectOf(this.project.adapter ?? undefined);
    return sql?.includes(INLINED_PREFIX) ? withoutInlinedModels(sql, grammar) : sql;
  }

  /** The table that `ref('orders', v=2)` or `source('shop', 'orders')` stands for. */
  findCalled(call: string): GraphNode | undefined {
    const [, callee, args = ''] = /^(ref|source)\s*\(([^()]*)\)$/.exec(call.trim()) ?? [];
    const [keyword, version] = /,\s*v(?:ersion)?\s*=\s*['"]?([\w.]+)['"]?/.exec(args) ?? [''];
    const written = args.replace(keyword, '');
    if (!/^(\s*(['"])[^'"]+\2\s*,?)+\s*$/.test(written)) return undefined;
    const [name = '', home] = [...written.matchAll(/(['"])(.+?)\1/g)].map((match) => match[2]).reverse();
    return this.lookUp('name', name).find((node) => {
      if (node.resource_type === 'source') return callee === 'source' && node.id.endsWith(`.${home}.${name}`);
      const isVersion = String(node.version ?? '') === String(version ?? node.latest_version ?? '');
      return callee === 'ref' && isVersion && (home === undefined || node.package_name === home);
    });
  }

  /** With no package named, that of the project itself. */
  macroNamed(name: string, home = this.project.name): Macro | undefined {
    return this.macrosByName.get(name)?.find(([, macro]) => macro.package_name === home)?.[1];
  }

  /** The macros that code can reach. A manifest leaves out one that is passed as a value, so names count too. */
  macrosOf(node: Dependent, code: string): [string, Macro][] {
    return [...walk(this.calledBy(node, code), ([, macro]) => this.calledByMacro(macro)).keys()];
  }

  /** The tables that have this name in the warehouse, in lower case. */
  tablesNamed(identifier: string): readonly GraphNode[] {
    return this.lookUp('identifier', identifier);
  }

  /** The table for which `ref()` writes this. */
  findRelation(relation: string): GraphNode | undefined {
    return this.lookUp('relation', relation)[0];
  }

  private lookUp(index: Lookup['index'], key: string): readonly GraphNode[] {
    const found = this.indexes[index].get(key) ?? NONE;
    this.lookups?.push({ index, key, found });
    return found;
  }

  private stillHolds({ index, key, found }: Lookup): boolean {
    const now = this.lookUp(index, key);
    return now.length === found.length && now.every((node, at) => node === found[at]);
  }

  private readonly calledByMacro = memoize((macro: Macro) => this.calledBy(macro, macro.macro_sql ?? ''));

  private calledBy(caller: Dependent, code: string): [string, Macro][] {
    const ids = caller.depends_on?.macros ?? [];
    const names = [...ids.map((id) => id.slice(id.lastIndexOf('.') + 1)), ...namesInTags(code)];
    return unique(names)
      .flatMap((name) => this.macrosByName.get(name) ?? [])
      .filter(([id, macro]) => ids.includes(id) || macro.package_name === this.project.name);
  }
}

function namesInTags(code: string): string[] {
  return (code.match(/\{[{%][\s\S]*?[%}]\}/g) ?? []).flatMap((tag) => tag.match(/\w+/g) ?? []);
}
