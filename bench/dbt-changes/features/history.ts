// Snapshots and incremental models: the head meets a table that the base left behind.
import { configCall } from '../draft';
import type { Plan } from '../plan';
import { passThrough, whereAll } from '../select-list';
import { addModel, copyTable, listed, listedOrStarred } from '../selections';
import { type Column, conditionOn, type Table } from '../tables';

export function snapshot(plan: Plan): void {
  const { random } = plan;
  const from = plan.table();
  const { table, sql } = random.chance(35)
    ? { table: yamlSnapshotTable(plan, from), sql: null }
    : listedOrStarred(plan, from, 'snap');
  const strategy = random.pick(['timestamp', 'timestamp', 'check', 'check', 'check all']);
  const checked = random.sample(table.others, 2);
  const keyed = random.chance(30) ? [plan.column(table)] : [];
  const isKeyListed = random.chance(50);
  plan.write((draft) => {
    const body = sql?.(draft);
    if (!body) passThrough(draft, from, table);
    const keys = [table.key, ...keyed].map((column) => draft.name(column, 'unique_key of a snapshot'));
    const checkCols = (): string[] | string =>
      strategy === 'check' ? checked.flatMap((column) => draft.names(column, 'check_cols')) : 'all';
    const config = {
      unique_key: isKeyListed && keys.length > 1 ? keys : keys.join(" || '-' || "),
      ...(strategy === 'timestamp'
        ? { strategy, updated_at: draft.name(table.time, 'updated_at') }
        : { strategy: 'check', check_cols: checkCols() }),
    };
    if (body)
      draft.files[`snapshots/${table.name}.sql`] =
        `{% snapshot ${table.name} %}\n${configCall(config)}${body}\n{% endsnapshot %}\n`;
    else Object.assign(draft.entry('snapshots', table.name), { relation: from.ref, config });
  });
  if (!random.chance(40)) return;
  const current = listed(plan, table, 'current');
  addModel(plan, { ...current, sql: (draft) => `${current.sql(draft)}\nwhere dbt_valid_to is null` });
}

/** It has no SQL in which to make an edit. */
function yamlSnapshotTable(plan: Plan, from: Table): Table {
  const table = copyTable(plan, from, 'snap', from.others);
  plan.sealed.add(table);
  return table;
}

export function incrementalModel(plan: Plan): void {
  const { random } = plan;
  const from = plan.table();
  const { table, sql } = listedOrStarred(plan, from, 'inc');
  const onSchemaChange = random.pick([
    'default',
    'fail',
    'append_new_columns',
    'sync_all_columns',
    'sync_all_columns',
  ]);
  const keys = random.pick<Column[]>([[], [table.key], [table.key], [table.key, plan.column(table)]]);
  const hasWatermark = keys.length === 0 || random.chance(50);
  const tested = random.chance(40) ? [plan.column(from)] : [];
  const merged = keys.length > 0 && random.chance(25) ? plan.column(table) : null;
  const bounded = keys.length > 0 && !merged && random.chance(25) ? [plan.column(table)] : [];
  // The adapter gives the table an alias only when its key is a list.
  const target = keys.length > 1 ? 'DBT_INCREMENTAL_TARGET' : table.name;
  const [own, spell, isRebuilt] = [random.pick(['', 'kept.']), plan.spelling(), random.chance(8)];
  plan.shared.push(table);
  plan.write((draft) => {
    const body = sql(draft);
    const place = 'is_incremental() branch';
    const conditions = tested.flatMap((column) =>
      draft.values(column, place).map((value) => conditionOn(column, value)),
    );
    if (hasWatermark) {
      const newest = `select max(${own}${draft.name(table.time, 'watermark')}) from {{ this }} as kept`;
      conditions.push(`${draft.name(from.time, place)} > (${newest})`);
    }
    const names = keys.map((column) => spell(draft.name(column, 'unique_key of an incremental')));
    const predicates = bounded.flatMap((column) => draft.names(column, 'incremental_predicates'));
    const branch =
      conditions.length > 0 ? `\n{% if is_incremental() %}${whereAll(conditions)}\n{% endif %}` : '';
    draft.model(table, body + branch, {
      materialized: 'incremental',
      unique_key: names.length > 1 ? names : names[0],
      on_schema_change: onSchemaChange === 'default' ? undefined : onSchemaChange,
      full_refresh: isRebuilt || undefined,
      incremental_predicates:
        predicates.length > 0 ? predicates.map((name) => `${target}.${name} is not null`) : undefined,
      ...(merged && {
        incremental_strategy: 'merge',
        merge_update_columns: draft.names(merged, 'merge_update_columns'),
      }),
    });
  });
}
