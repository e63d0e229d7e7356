// DuckDB and Postgres run the statements that guard themselves. Each row says what must become of it.
import { PGlite } from '@electric-sql/pglite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createDatabase } from '@/scripts/create-database';
import { built, planOf, source, surrogateKey } from '@/test/subject';
import { erase, mapValues, onDuckDb, onPostgres, readEveryTable } from './erasure';

const TENANTS = {
  tables: {
    customers: [
      'tenant_id:number, id:number, email, note',
      "(1, 7, 'ann', 'hers'), (2, 7, 'bob', ''), (1, 8, 'cy', 'his')",
    ],
    orders: [
      'tenant_id:number, id:number, customer_id:number, note',
      "(1, 1, 7, 'hers'), (2, 1, 7, ''), (3, 1, 7, ''), (1, 2, 8, 'his'), (3, 2, 8, '')",
    ],
    order_items: [
      'tenant_id:number, order_id:number, note',
      "(1, 1, 'hers'), (2, 1, ''), (4, 1, ''), (1, 2, 'his')",
    ],
  },
  models: {
    n: `select count(*) n from db.s.customers c
      join db.s.orders o on o.tenant_id = c.tenant_id and o.customer_id = c.id
      join db.s.order_items i on i.tenant_id = o.tenant_id and i.order_id = o.id`,
  },
};
const PHONES = {
  tables: {
    customers: ['id*:number, phone, note', "(7, '111', ''), (8, '111', ''), (9, '222', 'hers')"],
    orders: ['customer_id:number>customers.id, note', "(7, ''), (8, ''), (9, 'hers')"],
    texts: ['phone>customers.phone, note', "('111', ''), ('222', 'hers')"],
  },
};
const EMAILS = {
  tables: {
    customers: [
      'id*:number, email, note',
      "(7, 'both', 'couple'), (8, 'both', 'couple'), (9, 'ann', 'hers')",
    ],
    orders: ['customer_id:number>customers.id, note', "(7, 'couple'), (8, 'couple'), (9, 'hers')"],
    signups: ['email>customers.email, note', "('both', 'couple'), ('ann', 'hers'), ('gus', 'guest')"],
    tickets: [
      'id*:number, requester_email>customers.email, note',
      "(1, 'ann', 'hers'), (2, 'both', 'couple')",
    ],
    ticket_messages: ['ticket_id:number>tickets.id, note', "(1, 'hers'), (2, 'couple')"],
  },
};
const ADDRESSES = {
  tables: {
    customers: ['id*:number, email, note', "(7, 'ann', 'hers'), (8, 'bob', '')"],
    addresses: [
      'id*:number, customer_id:number>customers.id, note',
      "(1, 7, 'hers'), (3, 7, 'shared'), (4, 7, 'shared'), (5, 8, '')",
    ],
    address_checks: ['address_id:number>addresses.id, note', "(1, 'hers'), (3, 'shared'), (5, '')"],
    orders: [
      'customer_id:number>customers.id, shipping_address_id:number, note',
      "(7, 1, 'hers'), (8, 3, ''), (null, 4, ''), (8, null, '')",
    ],
  },
  models: { old_addresses: 'select id, customer_id, note from db.s.addresses where id > 0' },
};
const HOMES = {
  tables: {
    customers: [
      'id*:number, email, address_id:number>addresses.id, note',
      "(7, 'ann', 1, 'hers'), (8, 'bob', 2, ''), (9, 'cy', null, '')",
    ],
    addresses: [
      'id*:number, customer_id:number>customers.id, note',
      "(1, 7, 'hers'), (2, 7, 'shared'), (5, 8, '')",
    ],
  },
};
const HASHES = {
  tables: {
    customers: ['id*:number, email, shop, note', "(1, 'ann', null, 'hers'), (11, 'bob', 'a', '')"],
    orders: [
      'customer_id:number>customers.id, day:number, note',
      "(1, 5, 'hers'), (1, null, 'hers'), (1, 12, 'hers'), (11, 2, '')",
    ],
    clicks: ['customer_key, note', "(md5('1-_dbt_utils_surrogate_key_null_'), 'hers'), (md5('11-a'), '')"],
  },
  views: { stg_orders: 'select customer_id, coalesce(day, 0) as day, note from db.s.orders' },
  models: {
    dim_customers: `select ${surrogateKey('id', 'shop')} as customer_key, id, note from db.s.customers`,
    daily: `select ${surrogateKey('customer_id', 'day')} as k, note from db.s.stg_orders`,
    daily_copy: 'select upper(k) as k, note from db.s.daily',
    joined: `select ${surrogateKey('c.id', 'o.day')} as k, o.note from db.s.customers c join db.s.orders o on o.customer_id = c.id`,
    // 1 and 12 give the same text as 11 and 2.
    run_together: `select md5(cast(customer_id as text) || cast(day as text)) as k, case when day = 5 then note else '' end as note
      from db.s.orders where day is not null`,
    n: 'select count(*) n from db.s.clicks join db.s.dim_customers using (customer_key)',
  },
};

const CASES = [
  ['a key that SQL joins with a tenant', TENANTS, 'email', 'ann', 'hers'],
  ['such a key, which only one person has', TENANTS, 'id', 8, 'his'],
  ['such a key, which two people have', TENANTS, 'id', 7, 'nothing'],
  [
    'a declared key of two columns',
    {
      ...TENANTS,
      tables: mapValues(TENANTS.tables, ([columns, rows]) => [
        columns.replace(/^tenant_id:number, id/, 'tenant_id*:number, id*'),
        rows,
      ]),
    },
    ...['email', 'ann', 'hers'],
  ],
  ['a phone number of their own', PHONES, 'phone', '222', 'hers'],
  ["a household's phone number", PHONES, 'phone', '111', 'nothing'],
  ['an email address of their own', EMAILS, 'email', 'ann', 'hers'],
  ['the email address of a guest', EMAILS, 'email', 'gus', 'guest'],
  ["a couple's email address", EMAILS, 'email', 'both', 'nothing', 'couple'],
  ['addresses that others use, from a key', ADDRESSES, 'id', 7, 'hers'],
  ['addresses that others use, from an email address', ADDRESSES, 'email', 'ann', 'hers'],
  ['an address at which somebody else lives', HOMES, 'email', 'ann', 'hers'],
  ['hashes of several columns', HASHES, 'id', 1, 'hers'],
];

const ENGINES = {
  duckdb: async () => ({
    connect: (task) =>
      onDuckDb(':memory:')((run) => run("attach ':memory:' as db; use db").then(() => task(run))),
  }),
  async postgres() {
    const { url, drop } = await createDatabase();
    if (url) return { connect: onPostgres(url), close: drop };
    const embedded = await PGlite.create();
    return {
      connect: (task) => task(async (sql, values) => (await embedded.query(sql, values)).rows),
      close: () => embedded.close(),
    };
  },
};

describe.each(Object.keys(ENGINES))('on %s', (platform) => {
  let engine = null;
  beforeAll(async () => {
    engine = await ENGINES[platform]();
  });
  afterAll(() => engine.close?.());

  test.each(CASES)(
    '%s',
    async (_, { tables, views = {}, models = {} }, column, value, mark, shown = 'shared') => {
      const { plan } = planOf(
        [
          ...Object.entries(tables).flatMap(([name, [columns]]) => source(name, columns, platform)),
          ...Object.entries(views).flatMap(([name, sql]) => built(name, sql, 'view', platform)),
          ...Object.entries(models).flatMap(([name, sql]) => built(name, sql, 'incremental', platform)),
        ],
        `customers.${column}`,
      );
      const definitionOf = (columns) =>
        columns
          .split(', ')
          .map((text) => `${text.match(/\w+/)} ${text.includes(':number') ? 'int' : 'text'}`);
      const script = [
        'drop schema if exists s cascade',
        'create schema s',
        ...Object.entries(tables).flatMap(([name, [columns, rows]]) => [
          `create table s.${name} (${definitionOf(columns)})`,
          `insert into s.${name} values ${rows}`,
        ]),
        ...Object.entries(views).map(([name, sql]) => `create view s.${name} as ${sql}`),
        ...Object.entries(models).map(([name, sql]) => `create table s.${name} as ${sql}`),
      ];
      await engine.connect(async (send) => {
        // The scratch database has another name than the catalog's.
        const run = (sql, values) => send(sql.replace(/"?\bdb"?\./g, ''), values);
        for (const sql of script) await run(sql);
        const before = await readEveryTable(run);
        const found = await erase(run, plan, value);
        const isMarked = (row, ...marks) => marks.includes(JSON.parse(row).note);
        expect(await readEveryTable(run)).toEqual(
          mapValues(before, (rows) => rows.filter((row) => !isMarked(row, mark))),
        );
        expect(found).toEqual(
          mapValues(found, (_, name) => before[name].filter((row) => isMarked(row, mark, shown))),
        );
      });
    },
  );
});
