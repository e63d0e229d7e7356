import { isRecord } from '@/engine/base/collections';
import { wordSet } from '@/engine/base/words';
import { type GraphNode, type NodeLookups, urnOfNode } from '../node-graph';
import type { Origin, Site } from '../site';
import { inYaml, nameOf, readingOf, type SiteFinder, whereSet } from './build-site';
import { render } from './render';
import { columnWordsOf, stringsIn } from './words';

/** Settings whose values are columns of their own table, or expressions over them. */
const NAMES_COLUMNS = wordSet(`
  unique_key check_cols updated_at event_time merge_update_columns partition_by cluster_by liquid_clustered_by
  clustered_by sort dist indexes order_by primary_key zorder`);
/** What such a setting can say in place of a column. */
const KEYWORDS = wordSet('all auto even');

/** Settings that hold no column's name, hold one that may be missing, or are a site of another kind. */
const NAMES_NO_COLUMN = wordSet(`
  enabled alias schema database tags meta group materialized incremental_strategy batch_size lookback begin
  persist_docs quoting column_types full_refresh on_schema_change on_configuration_change grants packages docs
  contract access concurrent_batches freshness delimiter strategy target_schema target_database hard_deletes
  snapshot_meta_column_names dbt_valid_to_current merge_exclude_columns pre-hook post-hook pre_hook post_hook
  loaded_at_field loaded_at_query static_analysis labels query_tag snowflake_warehouse file_format sort_type
  location location_root format external_location engine`);

/** A table's settings, constraints and freshness rule. A setting that is not known here is read for its words. */
export const findSettings: SiteFinder = (graph) =>
  graph.tables.flatMap((node) => graph.reuse(settingsOf, node));

function settingsOf(node: GraphNode, graph: NodeLookups): Site[] {
  const site = (key: string, origin: Origin, reading: Partial<Site>): Site => ({
    ...{ id: `${node.id} ${key}`, kind: 'setting', node: node.id, title: `the ${key} of ${nameOf(node)}` },
    ...{ tables: [urnOfNode(node)], takesAnyType: true, ...origin, ...reading },
  });
  const settings = Object.entries(node.config ?? {})
    .filter(([key, value]) => !NAMES_NO_COLUMN.has(key) && !isIdle(key, node) && stringsIn(value).length > 0)
    .map(([key, value]) => site(key, whereSet(node, key), readSetting(key, value, node)));
  const properties = propertiesOf(node, graph).map(([key, yamlKey, reading]) =>
    site(key, inYaml(node, yamlKey), reading),
  );
  return [...settings, ...properties].filter(({ columns, queries, words }) =>
    Boolean(columns?.length || queries?.length || words),
  );
}

/** A project may set these for a whole folder, and dbt then passes over them. */
function isIdle(key: string, { config }: GraphNode): boolean {
  if (key === 'check_cols') return config?.strategy === 'timestamp';
  if (/^(unique_key|merge_update_columns|(incremental_)?predicates)$/.test(key))
    return (
      /^(view|table|ephemeral|seed)$/.test(config?.materialized ?? '') ||
      config?.incremental_strategy === 'append'
    );
  return (
    NAMES_COLUMNS.has(key) && key !== 'event_time' && /^(view|ephemeral)$/.test(config?.materialized ?? '')
  );
}

function readSetting(key: string, value: unknown, node: GraphNode): Partial<Site> {
  const takesAnyType = !/^(updated_at|event_time|partition_by)$/.test(key);
  if (/^(incremental_)?predicates$/.test(key)) {
    const own = (text: string): string => text.replace(/\bDBT_INTERNAL_(DEST|SOURCE)\./gi, '');
    return { ...readingOf(node, stringsIn(value).map(own)), takesAnyType: false };
  }
  if (!NAMES_COLUMNS.has(key)) return { words: stringsIn(value).join(' ').replaceAll('\n', ' ') };
  // BigQuery partitions by `{ field }`, and an index of Postgres is `{ columns }`.
  const named = [value].flat().map((item) => (isRecord(item) ? (item.field ?? item.columns) : item));
  const isKeyword = typeof value === 'string' && KEYWORDS.has(value.toLowerCase());
  return { ...readingOf(node, isKeyword ? [] : stringsIn(named)), takesAnyType };
}

function propertiesOf(node: GraphNode, graph: NodeLookups): [name: string, key: string, Partial<Site>][] {
  const { config, time_spine: spine } = node;
  const timed = (expressions: unknown): Partial<Site> => ({
    ...readingOf(node, stringsIn(expressions)),
    takesAnyType: false,
  });
  const [code = ''] = stringsIn(node.loaded_at_query ?? config?.loaded_at_query);
  const query = render(code, { graph, node });
  const granularities = spine?.custom_granularities?.map(({ name, column_name: column }) => column ?? name);

  // dbt applies constraints only under an enforced contract.
  const constraints = config?.contract?.enforced
    ? [node, ...Object.values(node.columns ?? {})].flatMap((holder) => holder.constraints ?? [])
    : [];
  const checked = constraints.map(({ type, columns, expression }) => [
    columns,
    type === 'check' && expression,
  ]);
  const targets = constraints.flatMap(({ to, to_columns: columns }): [string, string, Partial<Site>][] => {
    const table = graph.findCalled(to ?? '') ?? (to ? graph.findRelation(to) : null);
    return table ? [[`foreign key to ${table.name}`, 'constraints', readingOf(table, columns ?? [])]] : [];
  });
  return [
    ['loaded_at_field', 'loaded_at_field', timed(node.loaded_at_field ?? config?.loaded_at_field)],
    ['loaded_at_query', 'loaded_at_query', code ? { queries: [query], words: columnWordsOf(code) } : {}],
    ['freshness filter', 'freshness', timed(node.freshness?.filter)],
    ['time spine', 'time_spine', timed([spine?.standard_granularity_column, granularities])],
    ['constraints', 'constraints', readingOf(node, stringsIn(checked))],
    ...targets,
  ];
}
