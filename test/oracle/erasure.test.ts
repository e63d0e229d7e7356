// Real engines and real dbt judge a plan: one person is planted, the statements run, and every table is searched.

import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { DEMO_FOLDER } from '@/demo/artifacts';
import { DEMO_POLICY } from '@/demo/policy';
import { createDatabase } from '@/scripts/create-database';
import { pythonEnvironment } from '@/scripts/python-environment';
import { lineamentJson } from '@/test/cli';
import { createDbtProject } from '@/test/real-dbt';
import { createScratch } from '@/test/scratch';
import { surrogateKey } from '@/test/subject';
import { erase, mapValues, nameOf, onDuckDb, onPostgres, readEveryTable, textsOf } from './erasure';

const WAREHOUSE = readFileSync(join(DEMO_FOLDER, 'warehouse.sql'), 'utf8');
const FIRST_MODEL = 'create schema if not exists staging;';
const MEMBER = `
  insert into membership.members values (98765, 'Planted', 'Planted@example.com', '1901-02-03', '2020-01-01', 'plus', null, true);
  insert into support.tickets values (98761, 98765, '98765', 'fees', 1, '2026-06-01');
  insert into demographics.survey_responses values (98765, 'other', 'chef', 'high');
  insert into lending.loans values (98762, 98765, 1, 1000, 'open');
  insert into banking.transactions values (98763, 98765, 5, 'USD', '2026-06-29');`;

test('a member who is planted in the demo and erased leaves it as if they had never joined', async () => {
  const { folder, remove } = createScratch();
  onTestFinished(remove);
  const [without, planted] = ['without', 'planted'].map((name) => {
    mkdirSync(join(folder, name));
    return join(folder, name, 'harbourlight.duckdb');
  });
  const build = (path, sql) => onDuckDb(path)(async (run) => run(sql).then(() => readEveryTable(run)));
  const never = await build(without, WAREHOUSE);
  const before = await build(planted, WAREHOUSE.replace(FIRST_MODEL, `${MEMBER}$&`));
  const plan = await lineamentJson([
    'subject',
    '--from',
    join(DEMO_FOLDER, 'catalogs', 'faulty'),
    '--asset',
    'members',
    '--column',
    'email',
  ]);
  const found = await onDuckDb(planted)((run) => erase(run, plan, 'Planted@example.com'));
  expect(found).toEqual(
    mapValues(found, (_, name) =>
      before[name].filter((row) => /9876\d|planted/i.test(row) && !never[name].includes(row)),
    ),
  );
  expect(Object.values(found).map(({ length }) => length)).toEqual(plan.tables.map(() => 1));

  const dbt = join(await pythonEnvironment('dbt', join(DEMO_FOLDER, 'requirements.txt')), 'dbt');
  const env = {
    DEMO_WAREHOUSE: planted,
    DBT_PROFILES_DIR: DEMO_FOLDER,
    DBT_TARGET_PATH: folder,
    DBT_LOG_PATH: folder,
  };
  await promisify(execFile)(dbt, ['run'], {
    cwd: DEMO_FOLDER,
    env: { ...process.env, DO_NOT_TRACK: '1', ...env },
  });
  const after = await onDuckDb(planted)(readEveryTable);
  const changed = Object.keys(after).filter((name) => String(after[name]) !== String(never[name]));
  expect(changed).toEqual([]);
});

/** Every row of customer 7 says `mine`. Others share her number, her address, an order number and a product. */
const SHOP = `
  create schema raw;
  create table raw.products (id int primary key, name text, created_by int);
  create table raw.employees (id int primary key, email text);
  create table raw.customers (id int primary key, email text, referred_by int, note text);
  create table raw.orders (
    id int primary key, customer_id int references raw.customers (id), email text, employee_id int references raw.employees (id), note text);
  create table raw.order_items (order_id int references raw.orders (id), product_id int references raw.products (id), note text);
  create table raw.invoices (store int, invoice_id int, customer_id int references raw.customers (id), note text);
  create table raw.invoice_lines (store int, invoice_id int, note text);
  create table raw.clicks (email_hash text, note text);
  insert into raw.products values (7, 'kettle', 7);
  insert into raw.employees values (7, 'Ann@example.com');
  insert into raw.customers values (7, 'Ann@example.com', null, 'mine'), (8, 'bob@example.com', 7, '');
  insert into raw.orders values (1, 7, null, 7, 'mine'), (2, null, 'ann@example.com', 7, 'mine'), (7, 8, 'bob@example.com', 7, '');
  insert into raw.order_items values (1, 7, 'mine'), (2, 7, 'mine'), (7, 7, '');
  insert into raw.invoices values (1, 1, 7, 'mine'), (1, 2, 7, 'mine'), (2, 2, 8, '');
  insert into raw.invoice_lines values (1, 1, 'mine'), (1, 2, 'mine'), (2, 2, ''), (2, 1, '');
  insert into raw.clicks values (md5('ann@example.com'), 'mine'), (md5('bob@example.com'), '')`;

const raw = (name) => `{{ source('raw', '${name}') }}`;
const refersTo = (name, parent, field = 'id') => ({
  name,
  data_tests: [{ relationships: { arguments: { to: `source('raw', '${parent}')`, field } } }],
});
const PROJECT = {
  'models/shop.yml': {
    sources: [
      {
        name: 'raw',
        tables: [
          ...['employees', 'clicks'].map((name) => ({ name })),
          { name: 'products', columns: [refersTo('created_by', 'customers')] },
          { name: 'customers', columns: [refersTo('referred_by', 'customers')] },
          {
            name: 'orders',
            columns: [refersTo('customer_id', 'customers'), refersTo('employee_id', 'employees')],
          },
          {
            name: 'order_items',
            columns: [refersTo('order_id', 'orders'), refersTo('product_id', 'products')],
          },
          {
            name: 'invoice_lines',
            columns: ['store', 'invoice_id'].map((name) => refersTo(name, 'invoices', name)),
          },
          { name: 'invoices', columns: [refersTo('customer_id', 'customers')] },
        ],
      },
    ],
  },
  'models/sold.sql': `{{ config(materialized='incremental') }}
    select i.order_id, p.name, i.note from ${raw('order_items')} i join ${raw('products')} p on p.id = i.product_id
    {% if is_incremental() %} where i.order_id not in (select order_id from {{ this }}) {% endif %}`,
  'models/tokens.sql': `{{ config(materialized='incremental') }}
    select md5(cast(id as text) || 'pepper') as token, note from ${raw('customers')} {% if is_incremental() %} where false {% endif %}`,
  'models/visits.sql': `{{ config(materialized='incremental') }}
    select ${surrogateKey('customer_id', 'store')} as visit_key, note from ${raw('invoices')} {% if is_incremental() %} where false {% endif %}`,
  'models/billed.sql': `select i.customer_id, l.note from ${raw('invoices')} i join ${raw('invoice_lines')} l using (store, invoice_id)`,
  'models/clicked.sql': `{{ config(materialized='view') }}
    select c.id as customer_id, k.note from ${raw('customers')} c join ${raw('clicks')} k on k.email_hash = md5(lower(c.email))`,
  'models/counts.sql': `select count(e.id) as staff, count(o.id) as orders from ${raw('customers')} c
    left join ${raw('employees')} e on e.email = c.email left join ${raw('orders')} o on lower(o.email) = lower(c.email)`,
  'snapshots/history.sql': `{% snapshot customer_history %} {{ config(unique_key='id', strategy='check', check_cols='all') }}
    select id, email, note from ${raw('customers')} {% endsnapshot %}`,
};

/** The demo is written for DuckDB, and Postgres spells these few things otherwise. */
const RESPELLINGS = [
  ['year(members.birth_date)', 'extract(year from members.birth_date)'],
  ['interval 30 day', "interval '30 days'"],
  ['from recent\ngroup by all', 'from recent\ngroup by 1'],
  ['group by all', 'group by 1, 2'],
  [
    /select (.+)\n(.+)\n +qualify row_number\(\) over \(partition by (\w+) order by (.+)\) = 1/,
    'select distinct on ($3) $1\n$2\norder by $3, $4',
  ],
];

function demoProject() {
  const read = (path) => readFileSync(join(DEMO_FOLDER, path), 'utf8');
  const models = readdirSync(join(DEMO_FOLDER, 'models'), { recursive: true })
    .filter((path) => /\.(sql|yml)$/.test(path))
    .map((path) => join('models', path));
  const respell = (text) => RESPELLINGS.reduce((sql, [from, to]) => sql.replace(from, to), text);
  return {
    ...Object.fromEntries(
      [...models, 'macros/generate_schema_name.sql'].map((path) => [path, respell(read(path))]),
    ),
    'dbt_project.yml': { ...parse(read('dbt_project.yml')), profile: 'shop', 'on-run-start': [] },
    'policy.yml': { privacy: DEMO_POLICY.privacy },
  };
}

/** Only DuckDB can make up the demo's raw rows, so they are copied from it. */
async function loadDemo(run) {
  const script = WAREHOUSE.slice(0, WAREHOUSE.indexOf(FIRST_MODEL)) + MEMBER;
  await onDuckDb(':memory:')(async (read) => {
    await read(script);
    const tables = await read(`select table_schema as schema, table_schema || '.' || table_name as name,
      string_agg(column_name || ' ' || data_type, ', ' order by ordinal_position) as columns
      from information_schema.columns group by all`);
    for (const { schema, name, columns } of tables) {
      const rows = (await read(`select columns(*)::text from ${name}`)).map(
        (row) =>
          `(${Object.values(row).map((value) => (value === null ? 'null' : pg.escapeLiteral(value)))})`,
      );
      await run(
        `create schema if not exists ${schema}; create table ${name} (${columns}); insert into ${name} values ${rows}`,
      );
    }
  });
}

// On the server in TEST_DATABASE_URL. dbt cannot use the embedded Postgres, so without one it is DuckDB.
// The shop has what the demo lacks: foreign keys, hashes and history. They share a project, as dbt is slow to start.
test("the demo's member and a shop's customer are erased, and nobody else is", {
  timeout: 600_000,
}, async () => {
  const database = await createDatabase();
  const project = await createDbtProject({ ...demoProject(), ...PROJECT }, database.url);
  onTestFinished(() => Promise.all([database.drop(), project.remove()]));
  const connect = database.url ? onPostgres(database.url) : onDuckDb(join(project.folder, 'shop.duckdb'));
  const build = ['build', '--exclude-resource-type', 'test'];
  await connect((run) => run(SHOP).then(() => loadDemo(run)));
  expect(await project.dbt(build, ['docs', 'generate', '--no-compile'])).toEqual([]);
  const before = await connect(readEveryTable);
  const sources = ['--from', project.folder, '--policy', join(project.folder, 'policy.yml')];
  const planFrom = (asset, column) =>
    lineamentJson(['subject', ...sources, '--asset', asset, '--column', column]);
  const rowsWith = (mark) =>
    Object.fromEntries(
      Object.entries(mapValues(before, (rows) => rows.filter((row) => mark.test(row)))).filter(
        ([, rows]) => rows.length > 0,
      ),
    );

  const byEmail = await planFrom('customers', 'email');
  const found = await connect(async (run) => {
    const rows = {};
    for (const table of byEmail.tables)
      rows[nameOf(table)] = textsOf(await run(table.select, ['Ann@example.com']));
    return rows;
  });
  expect(found).toEqual(rowsWith(/mine/));
  const byKey = await planFrom('customers', 'id');
  expect(await connect((run) => erase(run, byKey, 7))).toEqual(found);
  // The demo's tables are listed too, since nothing shows that its members are other people.
  const isOfShop = (name) => name.startsWith('raw.');
  expect(byKey.unreachable.map(nameOf).filter(isOfShop)).toEqual([
    'raw.customers',
    'raw.employees',
    'raw.products',
  ]);

  const member = /_id":"?9876\d\b|zip_(code|prefix)":"9876|planted/i;
  const plan = await planFrom('members', 'email');
  const {
    'research.research_export': extract,
    'research.research_export_generalised': coarse,
    'support.satisfaction_by_area': totals,
    ...keyed
  } = rowsWith(member);
  expect(await connect((run) => erase(run, plan, 'Planted@example.com'))).toEqual(keyed);
  expect([extract, coarse, totals].map(({ length }) => length)).toEqual([1, 1, 1]);
  expect(plan.unreachable.map(nameOf)).toEqual(
    expect.arrayContaining(['research.research_export', 'research.research_export_generalised']),
  );

  expect(await project.dbt(build)).toEqual([]);
  const others = mapValues(before, (rows) =>
    rows.filter((row) => !row.includes('mine') && !member.test(row)),
  );
  const after = await connect(readEveryTable);
  // These two have figures over everybody.
  const withoutFigures = (tables) => ({
    ...tables,
    'main.counts': null,
    'ml.churn_profile': tables['ml.churn_profile'].map((row) => row.replace(/"plan_risk":.*/, '')),
  });
  expect(withoutFigures(after)).toEqual(withoutFigures(others));
});
