import { type GraphNode, urnOfNode } from '../node-graph';
import type { Site, SiteKind } from '../site';
import { inCode, inYaml, nameOf, type SiteFinder, whereSet } from './build-site';

/** What binds all the columns of a table: its contract, the table that outlives a run, and readers elsewhere. */
export const findTableRules: SiteFinder = (graph) =>
  graph.tables.flatMap((node) => graph.reuse(rulesOf, node));

function rulesOf(node: GraphNode): Site[] {
  const name = nameOf(node);
  const rules: (Omit<Site, 'id' | 'node' | 'tables'> | false)[] = [];
  const hasContract = Boolean(node.config?.contract?.enforced) && node.resource_type === 'model';
  const columns = Object.values(node.columns ?? {});
  rules.push(
    hasContract && {
      ...{ kind: 'contract', title: `the contract of ${name}`, ...inYaml(node, 'columns') },
      columns: columns.map((column) => column.name.replace(/^["`](.*)["`]$/, '$1')),
      types: columns.map(({ data_type: type }) => type ?? null),
    },
  );

  const isPublic = (node.access ?? node.config?.access) === 'public';
  const isVersioned = node.version !== null && node.version !== undefined;
  const origin = isPublic ? whereSet(node, 'access') : inYaml(node, 'versions');
  const title = `the ${isPublic ? 'public' : 'versioned'} model ${name}`;
  if (hasContract && (isPublic || isVersioned)) rules.push({ kind: 'promised-model', title, ...origin });
  if (isPublic) rules.push({ kind: 'public-model', title, ...origin });

  const kind = keptTableKindOf(node);
  const isStated = kind === 'schema-change-fails';
  if (kind)
    rules.push({
      ...{
        kind,
        title: `the ${node.resource_type === 'model' ? 'incremental model' : 'snapshot'} ${name}`,
      },
      ...(isStated ? whereSet(node, 'on_schema_change') : inCode(node)),
    });
  return rules.flatMap((rule) =>
    rule ? { ...rule, id: `${node.id} ${rule.kind}`, node: node.id, tables: [urnOfNode(node)] } : [],
  );
}

/** https://docs.getdbt.com/docs/build/incremental-models#what-if-the-columns-of-my-incremental-model-change */
function keptTableKindOf({ config, resource_type: type }: GraphNode): SiteKind | undefined {
  if (type === 'snapshot') return 'kept-table';
  if (config?.materialized !== 'incremental' || config.full_refresh === true) return undefined;
  if (config.on_schema_change === 'fail') return 'schema-change-fails';
  if (config.on_schema_change === 'ignore') return 'schema-change-ignored';
  if (config.on_schema_change === 'sync_all_columns') return 'synced-table';
  return config.on_schema_change === 'append_new_columns' ? 'kept-table' : undefined;
}
