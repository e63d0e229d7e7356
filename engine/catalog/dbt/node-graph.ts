import { groupBy, memoize, unique } from '@/engine/base/collections';
import { encodePart } from '@/engine/catalog/aspects/urn';
import { walk } from '@/engine/catalog/graph/walk';
import { dialectOf } from '@/engine/sql/dialects';
import type { DbtNode } from './artifacts';
import { INLINED_PREFIX, withoutInlinedModels } from './inlined-models';
import type { Macro, ManifestNode, ProjectManifest } from './project-manifest';

/** Later ones overwrite earlier ones, so a relation that is both a source and a seed is described as the seed. */
export const RELATION_TYPES = ['source', 'seed', 'snapshot', 'model'];

export type GraphNode = ManifestNode & { id: string };

interface Dependent {
  depends_on?: { nodes?: string[] | null; macros?: string[] | null } | null;
}

export const isEphemeral = ({ config }: DbtNode): boolean => config?.materialized === 'ephemeral';

/** The URN that DataHub would give the node. */
export function urnOfNode(node: DbtNode): string {
  return `urn:li:dataset:(urn:li:dataPlatform:dbt,${encodePart(partsOfName(node).join('.').toLowerCase())},PROD)`;
}

/** What `ref()` writes for the node. */
export function relationOf(node: ManifestNode): string {
  if (isEphemeral(node)) return INLINED_PREFIX + (node.alias || node.name);
  return node.relation_name ?? partsOfName(node).join('.');
}

function partsOfName({ database, schema, identifier, alias, name }: DbtNode): string[] {
  return [database, schema, identifier || alias || name].flatMap(
    (part) => part?.trim().replaceAll(/["`]/g, '') || [],
  );
}

/** A manifest's nodes and macros, and what each depends on. */
export class NodeGraph {
  readonly nodes: ReadonlyMap<string, GraphNode>;
  /** The sources, seeds, snapshots and models, ephemeral or not. */
  readonly tables: readonly GraphNode[];
  private readonly byName: Map<string, GraphNode[]>;
  private readonly byIdentifier: Map<string | undefined, GraphNode[]>;
  private readonly macrosByName: Map<string, [string, Macro][]>;

  constructor(readonly manifest: ProjectManifest) {
    const entries = Object.entries({ ...manifest.sources, ...manifest.nodes });
    this.nodes = new Map(entries.map(([id, node]) => [id, { ...node, id }]));
    this.tables = RELATION_TYPES.flatMap((type) =>
      [...this.nodes.values()].filter((node) => node.resource_type === type),
    );
    this.byName = groupBy(this.tables, ({ name }) => name);
    this.byIdentifier = groupBy(this.tables, (table) => partsOfName(table).at(-1)?.toLowerCase());
    // dbt's own macros and its adapters' name no column of the project.
    const isBuiltIn = new RegExp(`^macro\\.dbt(_${manifest.metadata.adapter_type}|_postgres|_spark)?\\.`);
    this.macrosByName = groupBy(
      Object.entries(manifest.macros ?? {}).filter(([id]) => !isBuiltIn.test(id)),
      ([, { name }]) => name,
    );
  }

  parentsOf(node: Dependent): GraphNode[] {
    return unique(node.depends_on?.nodes ?? [])
      .flatMap((id) => this.nodes.get(id) ?? [])
      .filter(({ resource_type: type }) => RELATION_TYPES.includes(type));
  }

  /** An ephemeral model is a part of its readers, so its parents are theirs. */
  ancestorsOf(node: Dependent): GraphNode[] {
    return [...walk(this.parentsOf(node), (next) => (isEphemeral(next) ? this.parentsOf(next) : [])).keys()];
  }

  /** Its compiled SQL, without the copies of ephemeral models. */
  ownSqlOf({ compiled_code: sql }: ManifestNode): string | null | undefined {
    const { grammar } = dialectOf(this.manifest.metadata.adapter_type ?? undefined);
    return sql?.includes(INLINED_PREFIX) ? withoutInlinedModels(sql, grammar) : sql;
  }

  /** The table that `ref('orders', v=2)` or `source('shop', 'orders')` stands for. */
  findCalled(call: string): GraphNode | undefined {
    const [, callee, args = ''] = /^(ref|source)\s*\(([^()]*)\)$/.exec(call.trim()) ?? [];
    const [keyword, version] = /,\s*v(?:ersion)?\s*=\s*['"]?([\w.]+)['"]?/.exec(args) ?? [''];
    const written = args.replace(keyword, '');
    if (!/^(\s*(['"])[^'"]+\2\s*,?)+\s*$/.test(written)) return undefined;
    const [name = '', home] = [...written.matchAll(/(['"])(.+?)\1/g)].map((match) => match[2]).reverse();
    return this.byName.get(name)?.find((node) => {
      if (node.resource_type === 'source') return callee === 'source' && node.id.endsWith(`.${home}.${name}`);
      const isVersion = String(node.version ?? '') === String(version ?? node.latest_version ?? '');
      return callee === 'ref' && isVersion && (home === undefined || node.package_name === home);
    });
  }

  /** With no package named, that of the project itself. */
  macroNamed(name: string, home = this.manifest.metadata.project_name): Macro | undefined {
    return this.macrosByName.get(name)?.find(([, macro]) => macro.package_name === home)?.[1];
  }

  /** The macros that code can reach. A manifest leaves out one that is passed as a value, so names count too. */
  macrosOf(node: Dependent, code: string): [string, Macro][] {
    return [...walk(this.calledBy(node, code), ([, macro]) => this.calledByMacro(macro)).keys()];
  }

  /** The tables that have this name in the warehouse, in lower case. */
  tablesNamed(identifier: string): readonly GraphNode[] {
    return this.byIdentifier.get(identifier) ?? [];
  }

  private readonly calledByMacro = memoize((macro: Macro) => this.calledBy(macro, macro.macro_sql ?? ''));

  private calledBy(caller: Dependent, code: string): [string, Macro][] {
    const ids = caller.depends_on?.macros ?? [];
    const names = [...ids.map((id) => id.slice(id.lastIndexOf('.') + 1)), ...namesInTags(code)];
    return unique(names)
      .flatMap((name) => this.macrosByName.get(name) ?? [])
      .filter(
        ([id, macro]) => ids.includes(id) || macro.package_name === this.manifest.metadata.project_name,
      );
  }
}

function namesInTags(code: string): string[] {
  return (code.match(/\{[{%][\s\S]*?[%}]\}/g) ?? []).flatMap((tag) => tag.match(/\w+/g) ?? []);
}
