// Real engines and real dbt judge a plan: one person is planted, the statements run, and every table is searched.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DuckDBInstance } from '@duckdb/node-api';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { DEMO_FOLDER } from '@/demo/artifacts';
import { factsOf } from '@/engine/catalog/aspects/urn';
import { createDatabase } from '@/scripts/create-database';
import { pythonEnvironment } from '@/scripts/python-environment';
import { lineamentJson } from '@/test/cli';
import { createDbtProject } from '@/test/real-dbt';
import { createScratch } from '@/test/scratch';

/** Each opens a connection for one task, since dbt needs a DuckDB file to itself. */
const onDuckDb = (path) => async (task) => {
  const instance = await DuckDBInstance.create(path, { threads: '1' });
  const connection = await instance.connect();
  try {
    return await task(async (sql, values) =>
      (await connection.runAndReadAll(sql, values)).getRowObjectsJson(),
    );
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
};
const onPostgres = (url) => async (task) => {
  const client = new pg.Client(url);
  await client.connect();
  return task(async (sql, values) => (await client.query(sql, values)).rows).finally(() => client.end());
};

const nameOf = ({ asset }) => factsOf(asset).name.split('.').slice(1).join('.');
const textsOf = (rows) => rows.map((row) => JSON.stringify(row)).sort();

async function readEveryTable(run) {
  const tables = await run(`select table_schema || '.' || table_name as name from information_schema.tables
    where table_schema not in ('pg_catalog', 'information_schema') order by 1`);
  const rows = {};
  for (const { name } of tables) rows[name] = textsOf(await run(`select * from ${name}`));
  return rows;
}

/** Returns what each SELECT found. */
async function erase(run, { tables }, value) {
  const found = {};
  for (const table of tables) found[nameOf(table)] = textsOf(await run(table.select, [value]));
  for (const table of tables) if (table.delete) await run(table.delete, [value]);
  return found;
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

test('a member who is planted in the demo and erased leaves it as if they had never joined', async () => {
  const { folder, remove } = createScratch();
  onTestFinished(remove);
  const script = readFileSync(join(DEMO_FOLDER, 'warehouse.sql'), 'utf8');
  const [without, planted] = ['without', 'planted'].map((name) => {
    mkdirSync(join(folder, name));
    return join(folder, name, 'harbourlight.duckdb');
  });
  const build = (path, sql) => onDuckDb(path)(async (run) => run(sql).then(() => readEveryTable(run)));
  const never = await build(without, script);
  const before = await build(
    planted,
    script.replace(
      'create schema if not exists staging;',
      `insert into membership.members values (98765, 'Planted', 'Planted@example.com', '1901-02-03', '2020-01-01', 'plus', null, true);
       insert into support.tickets values (98761, 98765, '98765', 'fees', 1, '2026-06-01');
       insert into demographics.survey_responses values (98765, 'other', 'chef', 'high');
       insert into lending.loans values (98762, 98765, 1, 1000, 'open');
       insert into banking.transactions values (98763, 98765, 5, 'USD', '2026-06-29');
       $&`,
    ),
  );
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
  'models/sources.yml': {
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
  'models/billed.sql': `select i.customer_id, l.note from ${raw('invoices')} i join ${raw('invoice_lines')} l using (store, invoice_id)`,
  'models/clicked.sql': `{{ config(materialized='view') }}
    select c.id as customer_id, k.note from ${raw('customers')} c join ${raw('clicks')} k on k.email_hash = md5(lower(c.email))`,
  'models/counts.sql': `select count(e.id) as staff, count(o.id) as orders from ${raw('customers')} c
    left join ${raw('employees')} e on e.email = c.email left join ${raw('orders')} o on lower(o.email) = lower(c.email)`,
  'snapshots/history.sql': `{% snapshot customer_history %} {{ config(unique_key='id', strategy='check', check_cols='all') }}
    select id, email, note from ${raw('customers')} {% endsnapshot %}`,
};

// On the server in TEST_DATABASE_URL. dbt cannot use the embedded Postgres, so without one it is DuckDB.
test('a customer is erased from a shop with foreign keys, hashes and history, and nobody else is', async () => {
  const database = await createDatabase();
  const project = await createDbtProject(PROJECT, database.url);
  onTestFinished(() => Promise.all([database.drop(), project.remove()]));
  const connect = database.url ? onPostgres(database.url) : onDuckDb(join(project.folder, 'shop.duckdb'));
  const build = ['build', '--exclude-resource-type', 'test'];
  await connect((run) => run(SHOP));
  expect(await project.dbt(build, ['docs', 'generate'])).toEqual([]);
  const before = await connect(readEveryTable);
  const isHers = (row) => row.includes('mine');
  const others = mapValues(before, (rows) => rows.filter((row) => !isHers(row)));
  const planFrom = (column) =>
    lineamentJson(['subject', '--from', project.folder, '--asset', 'customers', '--column', column]);

  const byEmail = await planFrom('email');
  const found = await connect(async (run) => {
    const rows = {};
    for (const table of byEmail.tables)
      rows[nameOf(table)] = textsOf(await run(table.select, ['Ann@example.com']));
    return rows;
  });
  const hers = Object.entries(before).filter(([, rows]) => rows.some(isHers));
  expect(found).toEqual(Object.fromEntries(hers.map(([name, rows]) => [name, rows.filter(isHers)])));

  const byKey = await planFrom('id');
  expect(await connect((run) => erase(run, byKey, 7))).toEqual(found);
  expect(await project.dbt(build)).toEqual([]);
  expect(await connect(readEveryTable)).toEqual({ ...others, 'main.counts': expect.anything() });
  expect(byKey.unreachable.map(nameOf)).toEqual(['raw.customers', 'raw.employees', 'raw.products']);
});
