import { describe, expect, test } from 'vitest';
import { subjectScript } from '@/engine/reports/subject-script';
import { table } from '@/test/records';
import { view } from '@/test/sql';
import { built, CUSTOMERS, nameOf, ORDERS, planOf, source } from '@/test/subject';

describe('statements', () => {
  test.each([
    'select coalesce(customer_id, -1) customer_id from db.s.orders',
    'select coalesce(customer_id, 0) customer_id from db.s.orders',
    'select a.customer_id, b.id order_id from db.s.orders a join db.s.orders b using (customer_id)',
    'select a.id customer_id, b.email neighbour_email from db.s.customers a join db.s.customers b using (zip_code)',
  ])('their rows are reached in %s', (sql) => {
    expect(planOf([CUSTOMERS, ORDERS, built('made', sql)]).where('made')).toMatch(/^customer_id = /);
  });

  test('rows go before those that they are reached through, with the path to each', () => {
    const { order, where, of } = planOf(
      [
        CUSTOMERS,
        ORDERS,
        source('order_items', 'id*:number, order_id:number>orders.id, product_id>products.id'),
        source('refunds', 'item_id:number>order_items.id'),
        source('products', 'id, name'),
      ],
      'customers.email',
    );
    expect(order).toEqual(['refunds', 'order_items', 'orders', 'customers']);
    expect(where('order_items')).toBe(
      'order_id IN ( SELECT t1.id FROM orders t1 WHERE t1.customer_id IN ( SELECT t2.id FROM customers t2 WHERE t2.email = $1))',
    );
    expect(of('order_items').via.map(({ asset, column }) => `${nameOf(asset)}.${column}`)).toEqual(
      'customers.email customers.id orders.customer_id orders.id order_items.order_id'.split(' '),
    );
  });

  test('the table of people goes last, even where only a join shows the key', () => {
    const records = [
      CUSTOMERS,
      source('orders', 'customer_id:number'),
      built('n', 'select 1 n from db.s.orders where customer_id in (select id from db.s.customers)'),
    ];
    expect(planOf(records).order).toEqual(['orders', 'customers']);
  });

  test.each([
    ["md5(cast(id as text) || 'salt')", 'id', "token = MD5((CAST($1 AS VARCHAR) || 'salt'))"],
    ["md5(coalesce(cast(id as text), '_null_'))", 'id', 'token = MD5(CAST($1 AS VARCHAR))'],
    ['cast(id as text)', 'id', 'token = CAST($1 AS VARCHAR)'],
    ['lower(trim(email))', 'email', 'LOWER(TRIM(token)) = LOWER(TRIM(CAST($1 AS VARCHAR)))'],
    [
      "encode(sha256(email::bytea), 'hex')",
      'email',
      "token = ENCODE(SHA256(CAST(CAST($1 AS VARCHAR) AS BYTEA)), 'hex')",
    ],
  ])('%s is done again to the parameter', (expression, start, condition) => {
    const tokens = view('postgres:db.s.tokens', 'token', `select ${expression} as token from db.s.customers`);
    expect(planOf([CUSTOMERS, tokens], `customers.${start}`).where('tokens')).toBe(condition);
  });

  test("a renamed address beside the person's own id is theirs", () => {
    const { order, left } = planOf(
      [CUSTOMERS, built('mailing', 'select id, email contact from db.s.customers')],
      'customers.email',
    );
    expect([order, left]).toEqual([['mailing', 'customers'], {}]);
  });

  test('a join on a hash reaches the table that has only the hash', () => {
    const { where } = planOf(
      [
        CUSTOMERS,
        source('clicks', 'email_hash'),
        built(
          'n',
          'select 1 n from db.s.clicks k join db.s.customers c on k.email_hash = md5(lower(c.email))',
        ),
      ],
      'customers.email',
    );
    expect(where('clicks')).toBe('email_hash = MD5(LOWER(CAST($1 AS VARCHAR)))');
  });

  test('a hash of the address as it was typed is made from the table that has it so', () => {
    const { where } = planOf(
      [
        CUSTOMERS,
        view('postgres:db.s.stg_customers', 'email', 'select lower(email) email from db.s.customers'),
        view('postgres:db.s.tokens', 'token', 'select md5(email) token from db.s.customers'),
      ],
      'stg_customers.email',
    );
    expect(where('tokens')).toBe(
      'token IN ( SELECT MD5(t1.email) FROM customers t1 WHERE LOWER(t1.email) = LOWER(CAST($1 AS VARCHAR)))',
    );
  });

  test.each([
    ['snowflake', 'DELETE FROM "DB"."S"."CUSTOMERS"\nWHERE "ID" = :person'],
    ['bigquery', 'DELETE FROM `db`.`s`.`customers`\nWHERE `id` = @person'],
    ['mssql', 'DELETE FROM [db].[s].[customers]\nWHERE [id] = @person'],
    ['mysql', 'DELETE FROM `s`.`customers`\nWHERE `id` = @person'],
    ['databricks', 'DELETE FROM `db`.`s`.`customers`\nWHERE `id` = :person'],
  ])('%s has its own quotes and parameter', (platform, sql) => {
    expect(planOf([source('customers', 'id, email', platform)]).plan.tables.map((one) => one.delete)).toEqual(
      [sql],
    );
  });

  test("a catalog's names cannot become SQL", () => {
    const { plan, left } = planOf([
      CUSTOMERS,
      source('a"; drop table b; --', 'customer_id:number>customers.id'),
      source('c\nDROP TABLE d', 'customer_id>customers.id'),
    ]);
    const code = subjectScript(plan, 'delete')
      .split('\n')
      .filter((line) => line && !line.startsWith('--'));
    expect(code).toEqual([
      'DELETE FROM "db"."s"."a""; drop table b; --"',
      'WHERE "customer_id" = $1;',
      'DELETE FROM "db"."s"."customers"',
      'WHERE "id" = $1;',
    ]);
    expect(Object.values(left)).toEqual(['no-statement']);
  });

  test('a subquery never crosses databases, and never reads a filtered copy', () => {
    const copy = (name, columns) =>
      table(`dw.raw.${name}`, columns, {
        from: Object.fromEntries(
          columns.split(', ').map((column) => [column, `postgres:db.s.${name}/${column}`]),
        ),
      });
    const items = [
      CUSTOMERS,
      ORDERS,
      source('order_items', 'order_id>orders.id'),
      copy('order_items', 'order_id'),
    ];
    const filtered = built(
      'big_orders',
      'select id, customer_id from dw.raw.orders where total > 9',
      'table',
      'snowflake',
    );
    expect(planOf(items).left).toEqual({ 'dw.raw.order_items': 'no-statement' });
    expect(
      planOf([...items, copy('orders', 'id, customer_id, total'), filtered]).of('dw.raw.order_items').delete,
    ).toContain('FROM "DW"."RAW"."ORDERS" t1');
  });
});
