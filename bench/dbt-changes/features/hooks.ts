import type { Plan } from '../plan';
import { listedOrStarred } from '../selections';
import { conditionOn } from '../tables';

export function modelHook(plan: Plan): void {
  const from = plan.storedTable();
  const { table, sql } = listedOrStarred(plan, from, 'hooked');
  const kind = plan.random.pick(['update', 'delete', 'macro', 'upstream']);
  const column = plan.column(kind === 'upstream' ? from : table);
  const [spell, isInYaml] = [plan.spelling(), plan.random.chance(35)];
  plan.shared.push(table);
  plan.write((draft) => {
    const body = sql(draft);
    if (kind === 'macro')
      draft.macro('purge(relation, column)', 'delete from {{ relation }} where {{ column }} is null');
    const hooks = draft
      .names(column, 'hook')
      .map(spell)
      .map((name) => {
        if (kind === 'update') return `update {{ this }} set ${name} = ${name}`;
        if (kind === 'delete') return `delete from {{ this }} where not (${conditionOn(column, name)})`;
        return kind === 'macro'
          ? `{{ purge(this, '${name}') }}`
          : `select max(${name}) from {{ ${from.ref} }}`;
      });
    const config = { materialized: 'table', [kind === 'upstream' ? 'pre_hook' : 'post_hook']: hooks };
    if (isInYaml) draft.tableEntry(table).config = config;
    draft.model(table, body, isInYaml ? {} : config);
  });
}

export function projectHook(plan: Plan): void {
  const table = plan.storedTable();
  const column = plan.column(table);
  const relation = plan.random.pick([`{{ ${table.ref} }}`, `{{ target.schema }}.${table.name}`]);
  plan.write((draft) => {
    for (const name of draft.names(column, 'on-run-end hook'))
      draft.endHooks.push(`select count(${name}) from ${relation}`);
  });
}
