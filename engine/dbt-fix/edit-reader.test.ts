import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, describe, expect, test } from 'vitest';
import { planOf, render } from '@/test/dbt-project';

const O = "{{ source('raw', 'orders') }}";
const C = "{{ source('raw', 'customers') }}";
const RENAME = { kind: 'rename', to: 'total' };
const RETYPE = { kind: 'retype', to: 'varchar' };
const AS_IT_WAS = `(select * rename (total as amount) from ${O})`;

const instance = await DuckDBInstance.create();
const duckdb = await instance.connect();
await duckdb.run("attach ':memory:' as db");
afterAll(() => instance.closeSync());

/** What DuckDB makes of a model, with this in the place of orders.amount. */
async function resultOf(raw, amount) {
  await duckdb.run(`
    create or replace table db.main.orders as select id, customer_id, ${amount}, note
    from (values (1, 1, 9.00::decimal(10,2), 'a'), (2, 1, 10.50, 'b'), (3, 2, 10.50, 'b')) t(id, customer_id, amount, note);
    create or replace table db.main.customers as
    from (values (1, 'Ann', 10.50::decimal(10,2)), (2, 'Bo', 7.00)) t(id, name, amount)`);
  const result = await duckdb.runAndReadAll(render(raw));
  return [result.columnNames(), result.columnTypes().map(String), result.getRowsJson().map(String).sort()];
}

describe.each([
  [
    RENAME,
    'amount as total',
    [
      [`select id, amount from ${O}`, `select id, total as amount from ${O}`],
      [`SELECT "amount" FROM ${O}`, `SELECT total AS "amount" FROM ${O}`],
      [`select amount as total, amount paid from ${O}`, `select total, total paid from ${O}`],
      [
        `select 'amount 😀' as a, -- amount\r\n  {# amount #} sum(amount) as amount\r\nfrom ${O}`,
        `select 'amount 😀' as a, -- amount\r\n  {# amount #} sum(total) as amount\r\nfrom ${O}`,
      ],
      [
        `select o.amount, c.amount as credit from ${O} o join ${C} c on c.amount = o.amount`,
        `select o.total as amount, c.amount as credit from ${O} o join ${C} c on c.amount = o.total`,
      ],
      [
        `with a as (select * from ${O}), b as (select amount from a) select amount from b where amount > 9`,
        `with a as (select * from ${O}), b as (select total as amount from a) select amount from b where amount > 9`,
      ],
      [
        `select -amount as amount from ${O} where amount > 0 order by amount limit 1`,
        `select -total as amount from ${O} where total > 0 order by amount limit 1`,
      ],
      [
        `select amount, note, count(*) as n from ${O} group by 1, note having amount > 9`,
        `select total as amount, note, count(*) as n from ${O} group by 1, note having total > 9`,
      ],
      [
        `select name from ${C} c where exists (select 1 from ${O} where amount = c.amount)`,
        `select name from ${C} c where exists (select 1 from ${O} where total = c.amount)`,
      ],
      [
        `{{ config(unique_key='amount') }}select amount from ${O}`,
        `{{ config(unique_key='amount') }}select total as amount from ${O}`,
      ],
      [`select * exclude (amount) from ${O}`, `select * exclude (total) from ${O}`],
      [`select * from ${O}`, `select * rename (total as amount) from ${O}`],
      [`select *, 1 as one from ${O} o`, `select *, 1 as one from ${AS_IT_WAS} o`],
      [
        `select name, amount from ${O} join ${C} using (amount)`,
        `select name, amount from ${AS_IT_WAS} as orders join ${C} using (amount)`,
      ],
      [`select name from ${O} o natural join ${C}`, `select name from ${AS_IT_WAS} o natural join ${C}`],
      [`select sum(amount) from ${O} o`, `select sum(amount) from ${AS_IT_WAS} o`],
      // The new name would be ambiguous, or would be taken for the alias.
      [
        `select total from ${O} o, (select 1 as total) t`,
        `select total from ${AS_IT_WAS} o, (select 1 as total) t`,
      ],
      [
        `select -id as total from ${O} o order by amount limit 1`,
        `select -id as total from ${AS_IT_WAS} o order by amount limit 1`,
      ],
      [`select c.amount from ${C} c join ${O} o on o.customer_id = c.id`, undefined],
    ],
  ],
  [
    RETYPE,
    'amount::varchar as amount',
    [
      [
        `select o.amount, count(*) as n from ${O} o where amount > 9.5 group by amount`,
        `select cast(o.amount as decimal(10,2)) as amount, count(*) as n from ${O} o where cast(amount as decimal(10,2)) > 9.5 group by cast(amount as decimal(10,2))`,
      ],
      [`select * from ${O}`, `select * replace (cast(amount as decimal(10,2)) as amount) from ${O}`],
      [`select id from ${O}`, undefined],
    ],
  ],
])('%o', (change, changed, cases) => {
  test.each(cases)('%s gives the same rows, names and types on DuckDB', async (before, after) => {
    const { edited, left } = await planOf({ models: { m: before } }, 'orders.amount', change);
    expect([edited.m, left]).toEqual([after, []]);
    expect(await resultOf(after ?? before, changed)).toEqual(await resultOf(before, 'amount'));
  });
});

test('where a star cannot rename, its columns are spelled out', async () => {
  const project = { adapter: 'postgres', models: { m: `select * from ${O}` } };
  expect((await planOf(project, 'orders.amount', { kind: 'rename', to: 'order' })).edited.m).toBe(
    `select id, customer_id, "order" as amount, note from ${O}`,
  );
  const to = 'amount_in_the_currency_of_the_customer_before_any_tax';
  expect((await planOf(project, 'orders.amount', { kind: 'rename', to })).edited.m).toBe(
    `select\n    id,\n    customer_id,\n    ${to} as amount,\n    note\nfrom ${O}`,
  );
});

test("BigQuery's quoted table names are found", async () => {
  const compiled = 'select *, 1 as one from `db`.`main`.`orders`';
  const project = { adapter: 'bigquery', models: { m: { raw: `select *, 1 as one from ${O}`, compiled } } };
  expect((await planOf(project, 'orders.amount', RENAME)).edited.m).toBe(
    `select *, 1 as one from (select id, customer_id, total as amount, note from ${O}) as orders`,
  );
});

test('an ephemeral model is edited in its own file, and not where it is inlined', async () => {
  const models = {
    e: `{{ config(materialized='ephemeral') }} select * from ${O}`,
    m: {
      raw: `with x as (select amount from {{ ref('e') }})\nselect x.amount, o.amount as b from x, ${O} o`,
      compiled:
        'with  __dbt__cte__e as (\nselect * from db.main.orders\n), x as (select amount from __dbt__cte__e)\nselect x.amount, o.amount as b from x, db.main.orders o',
    },
  };
  expect((await planOf({ models }, 'orders.amount', RENAME)).edited).toEqual({
    e: `{{ config(materialized='ephemeral') }} select * rename (total as amount) from ${O}`,
    m: `with x as (select amount from {{ ref('e') }})\nselect x.amount, o.total as b from x, ${O} o`,
  });
});

describe('Jinja', () => {
  const plan = (raw, compiled) => planOf({ models: { m: { raw, compiled } } }, 'orders.amount', RENAME);

  test.each([
    [
      `select {% for n in ['a', 'b'] -%} sum(if(note = '{{ n }}', amount, 0)) as {{ n }}_amount, {%- endfor %} 1 as z from ${O}`,
      "select sum(if(note = 'a', amount, 0)) as a_amount,sum(if(note = 'b', amount, 0)) as b_amount, 1 as z from db.main.orders",
      `select {% for n in ['a', 'b'] -%} sum(if(note = '{{ n }}', total, 0)) as {{ n }}_amount, {%- endfor %} 1 as z from ${O}`,
    ],
    [
      `{% set x = {'a': {'b': '}}'}} %}select {{ m(x) }}, {% if x %}amount{% else %}id{% endif %} from ${O}`,
      'select 1 as a, 2 as b, amount from db.main.orders',
      `{% set x = {'a': {'b': '}}'}} %}select {{ m(x) }}, {% if x %}total as amount{% else %}id{% endif %} from ${O}`,
    ],
    [
      `{% if x %}select * from ${C}{% else %}select * from ${O}{% endif %}`,
      'select * from db.main.orders',
      `{% if x %}select * from ${C}{% else %}select * rename (total as amount) from ${O}{% endif %}`,
    ],
    // A branch that was not compiled stays right when the table is handed over as it was.
    [
      `select id from ${O} o {% if is_incremental() %} where amount > (select max(amount) from {{ this }}) {% endif %}`,
      'select id from db.main.orders o',
      `select id from ${AS_IT_WAS} o {% if is_incremental() %} where amount > (select max(amount) from {{ this }}) {% endif %}`,
    ],
  ])('%s survives', async (raw, compiled, after) => {
    const { edited, left } = await plan(raw, compiled);
    expect([edited.m, left]).toEqual([after, []]);
  });

  test.each([
    [
      `select amount, {{ cents('amount') }} as c from ${O}`,
      'select amount, amount * 100 as c from db.main.orders',
    ],
    [`select {{ prefix }}amount from ${O}`, 'select amount from db.main.orders'],
    [`select {{ 'amo' }}unt from ${O}`, 'select amount from db.main.orders'],
    [`{% set c %}amount{% endset %} select {{ c }} from ${O}`, 'select amount from db.main.orders'],
    // Either of the two could be the file's own.
    [
      `select {{ a() }}, amount, {{ b() }} from ${O} t`,
      'select id, amount, 1 as x, amount, note from db.main.orders t',
    ],
    // The loop writes the name for two tables, and only one of them changes.
    [
      "{% for t in tables %} select amount from {{ source('raw', t) }} {{ 'union all' if not loop.last }} {% endfor %} {# source('raw', 'orders') #}",
      'select amount from db.main.orders union all select amount from db.main.customers',
    ],
  ])('%s is left for its owner', async (raw, compiled) => {
    const { edited, leftovers } = await plan(raw, compiled);
    expect(edited).toEqual({});
    expect(leftovers).toMatchObject([{ name: 'm', kind: 'jinja', path: 'm.sql', owners: ['ana'] }]);
  });

  test('a branch that reads the table, and was not compiled, is listed as unconfirmed', async () => {
    const { left } = await plan(
      `select id from {% if x %} ${O} o {% else %} ${C} c {% endif %}`,
      'select id from db.main.customers c',
    );
    expect(left).toEqual(['m: unconfirmed']);
  });
});
