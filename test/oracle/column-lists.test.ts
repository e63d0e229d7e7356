import { afterAll, expect, test } from 'vitest';
import { reviewChange } from '@/engine/change/review-change';
import { parsePolicy } from '@/engine/policy/policy';
import { createDbtProject } from '../real-dbt';

// Each case has a source of its own, which loses its column `tier`. `<t>` is that source, and `<u>` another
// with the same columns, which stays as it is.

const MACROS = `
{% macro every(relation, but=[], prefix='') %}{{ return(adapter.dispatch('every')(relation, but, prefix)) }}{% endmacro %}
{% macro default__every(relation, but, prefix) %}
  {%- for name in names_in(relation) if name not in but -%}
    {{ adapter.quote(name) }}{% if prefix %} as {{ prefix ~ name }}{% endif %}{{ ', ' if not loop.last }}
  {%- endfor -%}
{% endmacro %}
{% macro names_in(relation) %}{{ return(adapter.get_columns_in_relation(relation) | map(attribute='name') | list) }}{% endmacro %}
{% macro wanted() %}{{ return([{'name': 'id'}, {'name': 'tier', 'alias': 'grade'}, {'name': 'city'}]) }}{% endmacro %}
{% macro or_null(held, wanted) %}
  {% for each in wanted %}
    {% if each.name in held | map(attribute='name') %}{{ each.name }}{% else %}cast(null as text){% endif %}
    as {{ each.get('alias', each.name) }}{{ ',' if not loop.last }}
  {% endfor %}
{% endmacro %}
{% macro stack(relations) %}
  {% set all = [] %}
  {% for relation in relations %}{% for name in names_in(relation) if name not in all %}{% do all.append(name) %}{% endfor %}{% endfor %}
  {% for relation in relations %}
    select {% for name in all %}{{ name if name in names_in(relation) else 'null' }} as {{ name }}{{ ',' if not loop.last }}{% endfor %}
    from {{ relation }} {{ 'union all' if not loop.last }}
  {% endfor %}
{% endmacro %}
{% macro ranked(relation) %}select {{ every(relation) }} from {{ relation }} where tier <> ''{% endmacro %}
{% macro star(relation) %}id, tier{% endmacro %}
`;
const STAGED = 'with f as (select {{ or_null(adapter.get_columns_in_relation(<t>), wanted()) }} from <t>)';

/** What dbt does, and the worst effect that Lineament names. The last model is the one that is judged. */
const CASES = [
  ['a list', 'same', null, 'select {{ every(<t>) }} from <t>'],
  ['a list with a prefix', 'same', null, "select {{ every(<t>, prefix='p_') }} from <t>"],
  [
    'a loop',
    'same',
    null,
    'select {% for c in adapter.get_columns_in_relation(<t>) %}trim("{{ c.name }}") as {{ c.name }}{{ "," if not loop.last }}{% endfor %} from <t>',
  ],
  [
    'a list kept in a variable',
    'same',
    null,
    "{% set names = [] %}{% for c in names_in(<t>) %}{% do names.append(c) %}{% endfor %}select {{ names | join(', ') }} from <t>",
  ],
  [
    'a list from a query',
    'same',
    null,
    `{% set names = run_query("select column_name from information_schema.columns where table_name = '" ~ <t>.identifier ~ "'").columns[0].values() if execute else [] %}select {{ names | join(', ') }} from <t>`,
  ],
  ['a list in a CTE', 'same', null, 'with l as (select {{ every(<t>) }} from <t>) select id from l'],
  ['a list of a list', 'same', null, 'select {{ every(<t>) }} from <t>', 'select {{ every(<m>) }} from <m>'],
  [
    'one list for two branches',
    'same',
    null,
    'select {{ every(<t>) }} from <t> union all select {{ every(<t>) }} from <u>',
  ],
  ['a union of one table', 'same', null, '{{ stack([<t>]) }}'],
  ['a default that only a macro names', 'same', 'unconfirmed', `${STAGED} select id from f`],

  ['a default', 'changes', 'silent-break', `${STAGED} select id, grade from f`],
  ['a default in a filter', 'changes', 'silent-break', `${STAGED} select id from f where grade <> ''`],
  [
    'a default in a branch',
    'changes',
    'silent-break',
    "select id, {% if 'tier' in names_in(<t>) %}tier{% else %}null{% endif %} as tier from <t>",
  ],
  [
    'a default in an expression',
    'changes',
    'silent-break',
    'select {{ every(<t>) }} from <t>',
    "{% set held = names_in(<m>) %}select id, {{ 'tier' if 'tier' in held else 'cast(null as text)' }} as tier from <m>",
  ],
  ['a union', 'changes', 'silent-break', 'with s as ({{ stack([<t>, <u>]) }}) select id, tier from s'],
  [
    'a hash of a list',
    'changes',
    'silent-break',
    "select md5({{ names_in(<t>) | join(' || ') }}) as tier_hash from <t>",
  ],
  [
    'a list into a DISTINCT',
    'changes',
    'silent-break',
    "select distinct {{ every(<t>, but=['id']) }} from <t>",
  ],
  [
    'a filter that is optional',
    'changes',
    'unconfirmed',
    "select id from <t> {% if 'tier' in names_in(<t>) %}where tier = 'a'{% endif %}",
  ],

  [
    'a flag beside a list',
    'changes',
    'unconfirmed',
    "select {{ every(<t>) }}, {{ 'tier' in names_in(<t>) }} as has_tier from <t>",
  ],

  ['a name beside a list', 'fails', 'hard-break', "select {{ every(<t>) }} from <t> where tier <> ''"],
  [
    'a name after a list',
    'fails',
    'hard-break',
    'with l as (select {{ every(<t>) }} from <t>) select id, tier from l',
  ],
  [
    'a name after a prefix',
    'fails',
    'hard-break',
    "with l as (select {{ every(<t>, prefix='p_') }} from <t>) select p_tier from l",
  ],
  [
    'a name in the next model',
    'fails',
    'hard-break',
    'select {{ every(<t>) }} from <t>',
    'select id, tier from <m>',
  ],
  ['a name in the macro', 'fails', 'hard-break', '{{ ranked(<t>) }}'],
  [
    'a name under a test of another',
    'fails',
    'hard-break',
    "select id {% if 'city' in names_in(<t>) %}, tier{% endif %} from <t>",
  ],
  ['a macro that is only called star', 'fails', 'hard-break', 'select {{ star(<t>) }} from <t>'],
  [
    'a typed list',
    'fails',
    'hard-break',
    "select {% for c in ['id', 'tier'] %}{{ c }}{{ ',' if not loop.last }}{% endfor %} from <t>",
  ],
  ["another table's list", 'fails', 'hard-break', 'select {{ every(<u>) }} from <t>'],
  [
    'a list into a UNION',
    'fails',
    'hard-break',
    'select {{ every(<t>) }} from <t> union all select {{ every(<u>) }} from <u>',
  ],
  [
    'a list before positions',
    'fails',
    'unconfirmed',
    'select {{ every(<t>) }}, count(*) as n from <t> group by 1, 2, 3',
  ],
].map(([name, outcome, effect, ...models], at) => ({ name, outcome, effect, models, table: `t${at}` }));

const POLICY = parsePolicy({ platforms: [{ name: 'duckdb', connected: true }] }, 'policy');
const lastModelOf = ({ table, models }) => `${table}_${models.length - 1}`;
const tables = ['u', ...CASES.map(({ table }) => table)];

function filesOf({ table, models }) {
  const calls = { t: `source('raw', '${table}')`, u: "source('raw', 'u')", m: `ref('${table}_0')` };
  return models.map((sql, at) => [
    `models/${table}_${at}.sql`,
    sql.replace(/from <(\w)>/g, 'from {{ <$1> }}').replace(/<(\w)>/g, (_, name) => calls[name]),
  ]);
}

const project = await createDbtProject({
  ...Object.fromEntries(CASES.flatMap(filesOf)),
  'macros/lists.sql': MACROS,
  'models/sources.yml': {
    sources: [{ name: 'raw', schema: 'main', tables: tables.map((name) => ({ name })) }],
  },
});
afterAll(project.remove);

const outcomes = new Map();
const rows = "(values ('1', 'a', 'x'), ('2', 'b', 'x')) v (id, tier, city)";
await project.query(...tables.map((name) => `create table ${name} as from ${rows}`));
const contents = () => project.query(...CASES.map((each) => `from ${lastModelOf(each)}`));
await project.dbt(['run'], ['docs', 'generate', '--no-compile']);
const catalog = await project.catalog();
const before = await contents();

await project.query(...tables.slice(1).map((name) => `alter table ${name} drop tier`));
const failed = await project.dbt(['run']);
for (const [at, after] of (await contents()).entries()) {
  const kept = Object.keys(after[0] ?? {});
  const print = (list) => String(list.map((row) => kept.map((name) => row[name])).sort());
  const outcome = print(after) === print(before[at]) ? 'same' : 'changes';
  outcomes.set(CASES[at], failed.includes(lastModelOf(CASES[at])) ? 'fails' : outcome);
}

test.each(CASES)('$name: dbt $outcome, and Lineament says $effect', (each) => {
  const request = { asset: each.table, column: 'tier', change: { kind: 'drop' } };
  const { affected, verdict } = reviewChange(catalog, POLICY, request, 0);
  expect([outcomes.get(each), affected[0]?.effect ?? verdict]).toEqual([each.outcome, each.effect ?? 'safe']);
});
