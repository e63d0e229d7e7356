import { wordSet } from '@/engine/base/words';

// What the keys of a dbt project's settings and tests hold, in YAML and in `config()`.

/** Columns of the table, by name. */
export const NAMES_COLUMNS = wordSet(`
  column_name columns column_names column_list combination_of_columns column_a column_b group_by group_by_columns
  loaded_at_field unique_key event_time updated_at check_cols cluster_by sort dist field to_columns compare_columns
  merge_update_columns merge_exclude_columns partition_by clustered_by liquid_clustered_by order_by zorder indexes
  primary_key standard_granularity_column`);

/** An expression over the table's columns. */
export const HOLDS_SQL = wordSet(`
  where filter expression row_condition from_condition to_condition condition loaded_at_field
  incremental_predicates predicates unique_key partition_by cluster_by`);

/** Whole statements, with Jinja. */
export const HOLDS_HOOK = wordSet(
  'pre-hook post-hook pre_hook post_hook on-run-start on-run-end loaded_at_query',
);
