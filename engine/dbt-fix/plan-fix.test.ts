import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { planOf, render } from '@/test/dbt-project';
import { aspects, chartUrn, field, ownership, urn } from '@/test/records';
import { patchOf } from './patch';

const O = "{{ source('raw', 'orders') }}";
const M = "{{ ref('m') }}";
const RENAME = { kind: 'rename', to: 'total' };
const RETYPE = { kind: 'retype', to: 'int' };
const DROP = { kind: 'drop' };

describe('a drop', () => {
  test.each([
    [`select id, amount, note from ${O}`, `select id, note from ${O}`],
    [`select id, amount, amount as paid from ${O}`, `select id from ${O}`],
    [
      `select\n  id,\n  amount, -- in euros\n  note\nfrom ${O}`,
      `select\n  id,\n  -- in euros\n  note\nfrom ${O}`,
    ],
    [`select\r\n  id,\r\n  o.amount\r\nfrom ${O} o`, `select\r\n  id\r\nfrom ${O} o`],
    [`select\n  id\n  , amount\n  , note\nfrom ${O}`, `select\n  id\n  , note\nfrom ${O}`],
    [
      `select amount, id, note from ${O} order by 3, 2 limit 3`,
      `select id, note from ${O} order by 2, 1 limit 3`,
    ],
    [
      `with a as (select id, amount as x from ${O}) select x, id from a`,
      `with a as (select id from ${O}) select id from a`,
    ],
    [
      `select id, amount from ${O} union all select 0 + id, amount from ${O}`,
      `select id from ${O} union all select 0 + id from ${O}`,
    ],
    [`select * from ${O}`, undefined],
  ])('takes the column out of %s', async (before, after) => {
    const { edited, left } = await planOf({ models: { m: before } }, 'orders.amount', DROP);
    expect([edited.m, left]).toEqual([after, []]);
  });

  test.each([
    [`select id, amount from ${O} where amount > 0`, 'Its WHERE uses amount.'],
    [`select amount, count(*) as n from ${O} group by 1`, 'Its GROUP BY uses amount.'],
    [`select distinct id, amount from ${O}`, 'Its DISTINCT uses amount.'],
    [`select id from (select distinct * from ${O})`, 'Its DISTINCT uses amount.'],
    [`select id, amount * 2 as twice from ${O}`, 'It makes twice from amount.'],
    [`select id, amount from ${O} union all select 1, 2`, 'It makes amount from amount.'],
    [`select amount from ${O}`, 'It has no column but amount.'],
  ])('leaves %s', async (sql, reason) => {
    const { edited, leftovers } = await planOf({ models: { m: sql } }, 'orders.amount', DROP);
    expect([edited, leftovers]).toMatchObject([{}, [{ name: 'm', kind: 'in-use', reason }]]);
    expect(edited).toEqual({});
  });

  test('follows a star and an alias into later models and their YAML', async () => {
    const models = {
      m: `select * from ${O}`,
      n: `select id, amount as paid from ${M}`,
      p: "select id, paid from {{ ref('n') }}",
    };
    const files = { 's.yml': 'models:\n  - name: p\n    columns:\n      - name: id\n      - name: paid\n' };
    expect((await planOf({ models, files }, 'orders.amount', DROP)).edited).toEqual({
      n: `select id from ${M}`,
      p: "select id from {{ ref('n') }}",
      's.yml': 'models:\n  - name: p\n    columns:\n      - name: id\n',
    });
  });
});

describe('a change to a model', () => {
  test.each([
    [RENAME, `select id, amount from ${O}`, `select id, amount as total from ${O}`],
    [
      RENAME,
      `select id, -amount as amount from ${O} order by amount`,
      `select id, -amount as total from ${O} order by total`,
    ],
    [
      RENAME,
      `with a as (select amount from ${O}), b as (select amount + 1 as amount from a) select * from b`,
      `with a as (select amount from ${O}), b as (select amount + 1 as total from a) select * from b`,
    ],
    [
      RENAME,
      `select 1 as amount union all select amount from ${O}`,
      `select 1 as total union all select amount from ${O}`,
    ],
    [RENAME, `select * from ${O}`, `select * rename (amount as total) from ${O}`],
    [
      RETYPE,
      `select amount from ${O} group by 1`,
      `select cast(amount as int) as amount from ${O} group by 1`,
    ],
    [RETYPE, `select amount * 2 amount from ${O}`, `select cast(amount * 2 as int) amount from ${O}`],
    [RETYPE, `select cast(id as text) as amount from ${O}`, `select cast(id as int) as amount from ${O}`],
    [
      RETYPE,
      `select 1.5 as amount union all select amount from ${O}`,
      `select cast(1.5 as int) as amount union all select cast(amount as int) as amount from ${O}`,
    ],
    [DROP, `select sum(amount) as amount, note from ${O} group by 2`, `select note from ${O} group by 1`],
    [DROP, `select * from ${O}`, `select * exclude (amount) from ${O}`],
  ])('%o is made in %s', async (change, before, after) => {
    const { edited, left } = await planOf({ models: { m: before } }, 'm.amount', change);
    expect([edited.m, left]).toEqual([after, []]);
  });

  test('reaches what an incremental model reads of itself', async () => {
    const sql = (name, table) =>
      `select ${name} from ${O} where id > (select max(${table[0]}) from ${table[1]})`;
    const raw = sql('amount', ['amount', '{{ this }}']);
    const models = { m: { raw, compiled: render(sql('amount', ['amount', 'db.main.m'])) } };
    expect((await planOf({ models }, 'm.amount', RENAME)).edited.m).toBe(
      sql('amount as total', ['total', '{{ this }}']),
    );
  });

  test('that would merge its rows is left', async () => {
    const models = { m: `select distinct id, amount from ${O}` };
    expect(await planOf({ models }, 'm.amount', DROP)).toMatchObject({ edits: [], left: ['m: in-use'] });
  });

  test('that a macro would have to make cannot be built', async () => {
    const models = {
      m: { raw: `select id, {{ money() }} from ${O}`, compiled: 'select id, amount from db.main.orders' },
    };
    expect(await planOf({ models }, 'm.amount', RENAME)).toMatchObject({ left: ['m: jinja'], recipe: null });
  });
});

describe('a seed', () => {
  const seeds = { rates: { code: 'varchar', amount: 'decimal(4,2)', note: 'varchar' } };
  const csv = '\ufeffcode,amount,note\r\n"a,""b""","1,5","two\nlines"\r\n\r\nc,,\r\n';
  const plan = (column, change, files) =>
    planOf({ seeds, files: { 'rates.csv': csv, ...files } }, `rates.${column}`, change);

  test.each([
    ['amount', RENAME, csv.replace('amount', 'total')],
    ['amount', DROP, '\ufeffcode,note\r\n"a,""b""","two\nlines"\r\n\r\nc,\r\n'],
    ['note', DROP, '\ufeffcode,amount\r\n"a,""b""","1,5"\r\n\r\nc,\r\n'],
  ])('keeps every other byte when %s gets %o', async (column, change, after) => {
    expect(await plan(column, change)).toMatchObject({
      edited: { 'rates.csv': after },
      recipe: { needsFullRefresh: true },
    });
  });

  test('is retyped in column_types, wherever that is or must be', async () => {
    const typed = async (files) => (await plan('amount', RETYPE, files)).edited;
    expect(
      await typed({
        'dbt_project.yml': 'seeds:\n  shop:\n    rates:\n      +column_types: { amount: real }\n',
      }),
    ).toEqual({
      'dbt_project.yml': 'seeds:\n  shop:\n    rates:\n      +column_types: { amount: int }\n',
    });
    expect(await typed({ 's.yml': 'seeds:\n  - name: rates # daily\n' })).toEqual({
      's.yml': 'seeds:\n  - name: rates # daily\n    config: { column_types: { amount: int } }\n',
    });
    expect(await typed({})).toEqual({
      'rates_types.yml':
        'version: 2\n\nseeds:\n  - name: rates\n    config:\n      column_types:\n        amount: int\n',
    });
  });
});

test('a wider type is not cast back, and the contracts of its copies state it', async () => {
  const contract = (type) => `models:\n  - name: m\n    columns:\n      - { name: id, data_type: ${type} }\n`;
  const project = { models: { m: `select id from ${O}` }, files: { 's.yml': contract('integer') } };
  const { edited } = await planOf(project, 'orders.id', { kind: 'retype', to: 'bigint' });
  expect(edited).toEqual({ 's.yml': contract('bigint') });
});

test('what is not SQL in this project, as it was compiled, is listed', async () => {
  const sql = `select amount from ${O}`;
  const models = {
    moved: `select id from ${O}`,
    packaged: { raw: sql, package_name: 'other' },
    script: { raw: "dbt.source('raw', 'orders')", language: 'python' },
  };
  const { edited, left } = await planOf(
    { models, files: { 'moved.sql': `${sql} limit 1` } },
    'orders.amount',
    RENAME,
  );
  expect([edited, left]).toEqual([{}, ['moved: stale', 'packaged: package', 'script: python']]);
});

test('a model that names the table without ref() is edited too', async () => {
  const { edited } = await planOf(
    { models: { m: 'select amount from "main"."orders"' } },
    'orders.amount',
    RENAME,
  );
  expect(edited.m).toBe('select total as amount from "main"."orders"');
});

test('a chart is listed with its owner, unless a model hands it the column as it was', async () => {
  const chart = (name, table) =>
    aspects(chartUrn(name), {
      chartInfo: { title: name, inputs: [{ string: urn(table) }] },
      inputFields: { fields: [{ schemaFieldUrn: field(`${table}/amount`) }] },
      ownership: ownership(['bo']),
    });
  const project = {
    models: { m: `select id, amount from ${O}` },
    records: [chart('near', 'dbt:db.main.orders'), chart('far', 'dbt:db.main.m')],
  };
  expect((await planOf(project, 'orders.amount', RENAME)).leftovers).toMatchObject([
    { name: 'Looker near', kind: 'outside', owners: ['bo'] },
  ]);
  expect((await planOf(project, 'orders.amount', DROP)).left.sort()).toEqual([
    'Looker far: outside',
    'Looker near: outside',
  ]);
});

test.each([
  [{ kind: 'rename', to: '{{ run_query("x") }}' }, /cannot be written safely/],
  [{ kind: 'retype', to: 'int) from x; --' }, /is not a SQL type/],
  [{ kind: 'retype', to: 'int), (select 1' }, /is not a SQL type/],
  [{ kind: 'redefine', meaning: 'cents' }, /Only a rename/],
])('%o is refused', async (change, message) => {
  await expect(planOf({}, 'orders.amount', change)).rejects.toThrow(message);
});

test('a file that changes on every line still gives a patch that applies', () => {
  const [before, after] = ['a,b', 'a'].map((row) =>
    Array.from({ length: 3000 }, (_, at) => row + at).join('\n'),
  );
  expect(applyPatch(before, patchOf([{ path: 'big.csv', before, after }]))).toBe(after);
});

test('a query that Jinja runs on the table is left for a person, whether or not the model reads it', async () => {
  const query = "{% set seen = run_query('select distinct note from ' ~ source('raw', 'orders')) %}\n";
  const models = {
    apart: { raw: `${query}select 1 as one`, compiled: 'select 1 as one' },
    reading: {
      raw: `${query}select note from {{ source('raw', 'orders') }}`,
      compiled: 'select note from db.main.orders',
    },
  };
  const { leftovers } = await planOf({ models }, 'orders.note', { kind: 'rename', to: 'remark' });
  expect(leftovers.map(({ path, line }) => `${path}:${line}`)).toEqual(['apart.sql:1', 'reading.sql:1']);
});
