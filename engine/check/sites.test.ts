import { describe, expect, test } from 'vitest';
import {
  answerOf,
  contract,
  genericTest,
  having,
  macro,
  metric,
  savedQuery,
  semanticModel,
  set,
  shop,
  singularTest,
  templated,
  unitTest,
  without,
} from '@/test/dbt-sites';
import { check } from '@/test/pull-request';

// Real dbt judges the same kinds in bench/dbt-changes. These hold each rule apart, with what must stay quiet.

const incremental = (config) =>
  set({ materialized: 'incremental', on_schema_change: 'sync_all_columns', ...config });
const hook = (sql) => set({ materialized: 'table', 'post-hook': [{ sql }] });
const reader = (code, sql = 'select id from {orders}', more) => templated('report', code, sql, more);
const DOUBLED = { models: { report: 'select total * 2 as doubled from {orders}' } };
const SALES = semanticModel({
  entities: [{ name: 'sale', expr: 'id' }],
  dimensions: [{ name: 'status', type: 'categorical' }],
  measures: [{ name: 'revenue', agg: 'sum', expr: 'greatest(total, 0)' }],
});
const BY_STATUS = { where_filters: [{ where_sql_template: "{{ Dimension('sale__status') }} = 'paid'" }] };
const REVENUE = { type_params: { measure: { name: 'revenue' } } };
const dropping = (column, parts) => answerOf(shop(undefined, ...parts), shop(without(column), ...parts));

describe('dropping status breaks, and dropping placed_at does not', () => {
  test.each([
    ['a test of the column', [genericTest('not_null', { column_name: 'status' })], 'test'],
    ['a test of an expression', [genericTest('unique', { column_name: "id || '-' || status" })], 'test'],
    [
      'the filter of a test',
      [genericTest('unique', { column_name: 'id' }, { config: { where: "status = 'placed_at'" } })],
      'test',
    ],
    [
      'the far end of a relationship',
      [
        DOUBLED,
        genericTest(
          'relationships',
          { column_name: 'doubled', field: 'status' },
          { parents: ['orders', 'report'] },
        ),
      ],
      'test',
    ],
    [
      'a custom test',
      [genericTest('paid', {}, { sql: 'select id as placed_at from {orders} where status is null' })],
      'test',
    ],
    [
      'a singular test that is not compiled',
      [singularTest('select 1 from {orders} where status is null')],
      'test',
    ],
    [
      'the input of a unit test',
      [
        DOUBLED,
        unitTest('report', [{ input: "ref('orders')", format: 'csv', rows: 'total,status\n1,a' }], []),
      ],
      'unit-test',
    ],
    ['an analysis', [singularTest('select status from {orders}', 'analysis')], 'analysis'],
    ['a hook that updates', [hook("update {{ this }} set status = 'placed_at'")], 'hook'],
    [
      'a hook that indexes',
      [hook('analyze {{ this }}; create index if not exists i on {{ this }} (id, status)')],
      'hook',
    ],
    ['a hook that deletes', [hook('delete from {{ this }} where status is null')], 'hook'],
    [
      'a hook in a macro',
      [
        hook("{{ tidy(this, name='status') }}"),
        macro('tidy', '{% macro tidy(table, name) %}update {{ table }} set {{ name }} = null{% endmacro %}'),
      ],
      'hook',
    ],
    ['a key', [incremental({ unique_key: ['id', 'status'] })], 'setting'],
    [
      'a predicate',
      [incremental({ incremental_predicates: ['DBT_INTERNAL_DEST.status is null'] })],
      'setting',
    ],
    [
      'a partition',
      [set({ materialized: 'table', partition_by: { field: 'status', granularity: 'placed_at' } })],
      'setting',
    ],
    [
      'a branch for later runs',
      [
        reader(
          'select id from {orders} {% if is_incremental() %} where status is null {% endif %}',
          undefined,
          { config: { materialized: 'incremental' } },
        ),
      ],
      'incremental-branch',
    ],
    [
      'a query that Jinja runs',
      [
        reader(
          "select id from {orders} limit {{ count_of(ref('orders'), 'status') }}",
          'select id from {orders} limit 3',
        ),
        macro(
          'count_of',
          "{% macro count_of(t, c) %}{{ return(run_query('select count(' ~ c ~ ') from ' ~ t)[0][0]) }}{% endmacro %}",
        ),
      ],
      'jinja-query',
    ],
    ['a dimension', [SALES, metric('all', REVENUE)], 'semantic-model'],
    [
      'a dimension, and what filters or groups by it',
      [
        SALES,
        metric('all', REVENUE),
        metric('paid', { ...REVENUE, filter: BY_STATUS }),
        savedQuery('split', ['all'], ["Dimension('sale__status')"]),
      ],
      'semantic-model metric saved-query',
    ],
  ])('%s', (_, parts, kinds) => {
    expect(dropping('status', parts)).toEqual([
      'breaking',
      ...kinds.split(' ').map((kind) => `${kind} hard-break`),
    ]);
    expect(dropping('placed_at', parts)).toEqual(['safe']);
    expect(answerOf(shop(undefined, ...parts), shop(without('status')))).toEqual(['safe']);
  });
});

describe('a name in code that was not analysed cannot be told', () => {
  const LIMIT = macro(
    'recent',
    "{% macro recent(name) %}\n{% if var('fast') %}\nwhere {{ name }} > 0 and status is null{% endif %}{% endmacro %}",
  );
  test.each([
    [
      'a branch that was not taken',
      [reader("select id\nfrom {orders}\n{% if target.name == 'prod' %}\nwhere status is null{% endif %}")],
      'status',
      { file: 'models/report.sql', line: 4 },
    ],
    [
      'the argument of a macro',
      [reader("select id from {orders}\n{{ recent('total') }}"), LIMIT],
      'total',
      { file: 'models/report.sql', line: 2 },
    ],
    [
      'the body of a macro',
      [reader("select id from {orders} {{ recent('total') }}"), LIMIT],
      'status',
      { file: 'macros/m.sql' },
    ],
    [
      'a hook that is not understood',
      [hook('vacuum {{ this }} (status)')],
      'status',
      { file: 'dbt_project.yml' },
    ],
    [
      'a setting that is not known',
      [set({ search_optimization: ['status'] })],
      'status',
      { file: 'dbt_project.yml' },
    ],
  ])('%s', (_, parts, column, location) => {
    const { verdict, affected } = check(shop(undefined, ...parts), shop(without(column), ...parts));
    expect([verdict, affected.map((place) => place.location)]).toEqual(['cannot-tell', [location]]);
    expect(dropping('placed_at', parts)).toEqual(['safe']);
  });

  test.each([
    ['comments', reader('{# status #} select id -- status\nfrom {orders}')],
    [
      'a variable of Jinja',
      reader("select {% for status in ['id'] %}{{ status }}{% endfor %} from {orders}"),
    ],
    [
      'a string of SQL',
      reader("select id from {orders} {% if var('status') %} where id = 'status' {% endif %}"),
    ],
    [
      "another table's column",
      reader(
        "select {{ upper('status') }} from {{ source('raw', 'raw_orders') }} -- {orders}",
        'select upper(status) as s from {raw_orders} -- {orders}',
      ),
    ],
    ['a key that a view passes over', set({ materialized: 'view', unique_key: 'status' })],
  ])('but not in %s', (_, part) => {
    expect(dropping('status', [part])).toEqual(['safe']);
  });
});

describe('a table that outlives a run', () => {
  const kept = (policy, more) => incremental({ on_schema_change: policy, ...more });
  const changes = {
    drop: without('status'),
    add: having('status', 'status, 1 as one'),
    retype: having('id', "'A' || id as id"),
  };
  test.each([
    ['fail', 'breaking breaking breaking'],
    ['ignore', 'breaking safe cannot-tell'],
    ['append_new_columns', 'safe safe cannot-tell'],
    ['sync_all_columns', 'safe safe safe'],
  ])('with on_schema_change %s, a drop, a new column and a retype are %s', (policy, verdicts) => {
    const verdictOf = (columns) => answerOf(shop(undefined, kept(policy)), shop(columns, kept(policy)))[0];
    expect(Object.values(changes).map(verdictOf).join(' ')).toBe(verdicts);
  });

  test('lacks a new column that it ignores', () => {
    const head = shop(changes.add, kept('ignore'), { models: { report: 'select one from {orders}' } });
    expect(answerOf(shop(undefined, kept('ignore')), head)).toEqual(['breaking', 'report hard-break']);
  });

  test('lacks the new name of its watermark, and has no old values under it', () => {
    const side = (name) =>
      shop(
        having('placed_at', `placed_at as ${name}`),
        set(kept('append_new_columns').nodes.orders.config, {
          raw_code: `select placed_at as ${name} from {{ source('raw', 'raw_orders') }}
            {% if is_incremental() %} where placed_at > (select max(${name}) from {{ this }}) {% endif %}`,
        }),
      );
    expect(answerOf(side('seen'), side('met'))).toEqual([
      'breaking',
      'incremental-branch hard-break',
      'kept-table silent-break',
    ]);
  });

  test("keeps a snapshot's own columns, which only the base's catalog lists", () => {
    const history = {
      models: {
        history: 'select id from {orders}',
        open: 'select id from {history} where dbt_valid_to is null',
      },
      nodes: { history: { resource_type: 'snapshot' } },
    };
    const built = { history: 'id, dbt_scd_id, dbt_updated_at, dbt_valid_from, dbt_valid_to' };
    expect(check({ ...shop(undefined, history), built }, shop(undefined, history)).changes).toEqual([]);
  });
});

describe('a contract behind a star', () => {
  const COLUMNS = 'id:integer, total:double, status:varchar(9), placed_at:timestamp';
  const side = (columns, promised = COLUMNS, more) =>
    shop(columns, { models: { api: 'select * from {orders}' } }, contract('api', promised, more));
  test.each([
    ['a drop', side(without('status'))],
    ['a new column', side(having('id', 'id, 1 as one'))],
    ['a wider type', side(having('id', 'cast(id as bigint) as id'))],
    ['a column that only it gains', side(undefined, `${COLUMNS}, one:integer`)],
  ])('is broken by %s', (_, head) => {
    expect(answerOf(side(), head)).toEqual(['breaking', 'contract hard-break']);
  });

  test.each([
    ['a drop that it follows', side(without('status'), COLUMNS.replace(' status:varchar(9),', ''))],
    ['a longer text', side(having('status', 'cast(status as varchar) as status'))],
  ])('holds through %s, with no new finding', (_, head) => {
    expect(check(side(), head)).toMatchObject({ verdict: 'safe', findings: [] });
  });

  test.each([
    [{ version: 1 }, ['breaking', 'promised-model hard-break']],
    [{ access: 'public' }, ['breaking', 'promised-model hard-break']],
  ])('is a promise with %j, which the head cannot take back', (more, answer) => {
    const head = side(without('status'), COLUMNS.replace(' status:varchar(9),', ''));
    expect(answerOf(side(undefined, COLUMNS, more), head)).toEqual(answer);
  });
});

test('a public model with no contract may have readers elsewhere', () => {
  const parts = [set({}, { access: 'public' })];
  expect(dropping('status', parts)).toEqual(['cannot-tell', 'public-model unconfirmed']);
  expect(answerOf(shop(undefined, ...parts), { ...shop(), models: {} })).toEqual([
    'cannot-tell',
    'public-model unconfirmed',
  ]);
});

test.each([
  ['a new test of a column that is not there', [genericTest('unique', { column_name: 'stats' })], 'test'],
  ['a unit test that leaves out an input', [DOUBLED, unitTest('report', [], [])], 'unit-test'],
  [
    'SQL that stands in without a column',
    [DOUBLED, unitTest('report', [{ input: "ref('orders')", format: 'sql', rows: 'select 1 as id' }], [])],
    'unit-test',
  ],
])('%s is a fault of its own, once', (_, parts, kind) => {
  const head = shop(undefined, ...parts);
  expect([answerOf(shop(), head), answerOf(head, head)]).toEqual([
    ['breaking', `${kind} hard-break`],
    ['safe'],
  ]);
});

test('a retype harms only the sites that mind the type', () => {
  const parts = [
    genericTest('unique', { column_name: 'total' }),
    SALES,
    singularTest('select 1 from {orders} where total is null'),
  ];
  expect(
    answerOf(shop(undefined, ...parts), shop(having('total', 'cast(total as text) as total'), ...parts)),
  ).toEqual(['breaking', 'semantic-model silent-break']);
});
