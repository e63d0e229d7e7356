import type { Plan } from '../plan';
import { passThrough, selectFrom, selectItems, whereAll } from '../select-list';
import { addModel, copyTable, listed, narrowTable } from '../selections';
import { type Column, columnsOf, conditionOn } from '../tables';

export const EXCEPT_LIST = 'except of a macro';

export const EXPECTED_LIST = 'columns that a macro fills';

// These two behave as dbt_utils.star and fivetran_utils.fill_staging_columns do.
const ALL_COLUMNS = `{%- set names = [] -%}
{%- for column in adapter.get_columns_in_relation(relation) if column.name not in skip -%}
  {%- do names.append(adapter.quote(column.name)) -%}
{%- endfor -%}
{{ names | join(', ') if names else '*' }}`;

const FILL_COLUMNS = `{%- set present = found | map(attribute='name') | list -%}
{%- for column in expected %}
  {{ column.name if column.name in present else 'cast(null as ' ~ column.type ~ ') as ' ~ column.name }}{{ ',' if not loop.last }}
{%- endfor %}`;

const VALUES_OF = `{%- if not execute or load_relation(relation) is none -%}{{ return([]) }}{%- endif -%}
{{ return(run_query('select distinct ' ~ column ~ ' from ' ~ relation ~ ' order by 1').columns[0].values()) }}`;

/** The select list is kept in Jinja: in the model, in a var, or in a macro of its own. */
export function listInJinja(plan: Plan): void {
  const from = plan.table();
  const table = narrowTable(plan, from, 'looped');
  const place = plan.random.pick(['list in Jinja', 'list in a var', 'list in a macro']);
  const name = `${table.name}_columns`;
  plan.shared.push(table);
  plan.write((draft) => {
    const items = selectItems(draft, table, { place });
    let list = JSON.stringify(items);
    if (place === 'list in a var') {
      draft.vars[name] = items;
      list = `var('${name}')`;
    } else if (place === 'list in a macro') {
      draft.macro(`${name}()`, `{{ return(${list}) }}`);
      list = `${name}()`;
    }
    const loop = `{% for item in wanted %}{{ item }}{{ ', ' if not loop.last }}{% endfor %}`;
    draft.model(table, `{% set wanted = ${list} %}\n${selectFrom([loop], `{{ ${from.ref} }}`)}`);
  });
}

/** One column is named in a macro's argument, in a var, or in a branch that only production compiles. */
export function nameInJinja(plan: Plan): void {
  const from = plan.table();
  const { table, sql } = listed(plan, from, 'picked');
  const column = plan.column(from);
  const place = plan.random.pick([
    'argument of a macro',
    'name in a var',
    'branch for production',
    'branch that is off',
  ]);
  plan.shared.push(table);
  plan.write((draft) => {
    if (place === 'argument of a macro') draft.macro('is_known(column)', '{{ column }} is not null');
    const [filter = ''] = draft.names(column, place).map((name) => {
      if (place === 'argument of a macro') return whereAll([`{{ is_known('${name}') }}`]);
      if (place === 'name in a var') {
        draft.vars[`${table.name}_filter`] = name;
        return whereAll([`{{ var('${table.name}_filter') }} is not null`]);
      }
      const test = place === 'branch for production' ? "target.name == 'prod'" : "var('careful', false)";
      return `\n{% if ${test} %}${whereAll([conditionOn(column, name)])}\n{% endif %}`;
    });
    draft.model(table, sql(draft) + filter);
  });
}

export function starByMacro(plan: Plan): void {
  const from = plan.storedTable();
  const skipped = from.others.length > 2 && plan.random.chance(50) ? [plan.column(from)] : [];
  const kept = from.others.filter((column) => !skipped.includes(column));
  const table = copyTable(plan, from, 'wide', kept);
  plan.shared.push(table);
  plan.write((draft) => {
    draft.macro('all_columns(relation, skip=[])', ALL_COLUMNS);
    const { except, items } = passThrough(draft, from, table);
    const skip = [...skipped.flatMap((column) => draft.names(column, EXCEPT_LIST)), ...except];
    const call = `{{ all_columns(${from.ref}${skip.length > 0 ? `, skip=${JSON.stringify(skip)}` : ''}) }}`;
    draft.model(table, selectFrom([call, ...items], `{{ ${from.ref} }}`));
  });
  if (plan.random.chance(50)) addModel(plan, listed(plan, table, 'int'));
}

/** A column that the table lacks becomes NULL. */
export function filledColumns(plan: Plan): void {
  const from = plan.storedTable();
  const table = narrowTable(plan, from, 'filled');
  const expected: Column[] = [
    ...new Set([...columnsOf(table).flatMap(({ source }) => source ?? []), plan.column(from)]),
  ];
  plan.shared.push(table);
  plan.write((draft) => {
    const list = expected.flatMap((column) =>
      draft.names(column, EXPECTED_LIST).map((name) => ({ name, type: column.type })),
    );
    draft.macro('fill_columns(found, expected)', FILL_COLUMNS);
    draft.macro(`${table.name}_expected()`, `{{ return(${JSON.stringify(list, null, 1)}) }}`);
    const call = `{{ fill_columns(adapter.get_columns_in_relation(${from.ref}), ${table.name}_expected()) }}`;
    const fields = selectFrom([call], `{{ ${from.ref} }}`);
    draft.model(table, `with fields as (\n${fields}\n)\n${selectFrom(selectItems(draft, table), 'fields')}`);
  });
}

/** The column is named only in a query that runs while the model compiles. */
export function queryInJinja(plan: Plan): void {
  const from = plan.storedTable();
  const [name, column] = [plan.newName('legend'), plan.column(from)];
  plan.write((draft) => {
    draft.macro('values_of(relation, column)', VALUES_OF);
    const call = `values_of(${from.ref}, '${draft.name(column, 'query in Jinja')}')`;
    draft.model(
      { name },
      `select count(*) as entries, {{ ${call} | length }} as kinds\nfrom {{ ${from.ref} }}`,
    );
  });
}
