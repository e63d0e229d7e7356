import { describe, expect, test } from 'vitest';
import { built, CUSTOMERS, planOf, source } from '@/test/subject';

describe('a composite key', () => {
  const invoices = (key, platform = 'postgres') => [
    source('customers', 'id*, email', platform),
    source('invoices', `shop${key}, invoice_id${key}, customer_id>customers.id`, platform),
    source('invoice_lines', 'store>invoices.shop, invoice_id>invoices.invoice_id, amount', platform),
  ];

  test.each([
    ['a primary key', '*'],
    ['a foreign key', ''],
  ])('is matched whole where it is %s', (_, key) => {
    const { where, of } = planOf(invoices(key));
    expect(where('invoice_lines')).toMatch(
      /^\((store, invoice_id\) IN \( SELECT t1.shop, t1.invoice_id|invoice_id, store\) IN \( SELECT t1.invoice_id, t1.shop) FROM/,
    );
    expect(of('invoice_lines').cautions).toEqual([]);
  });

  test('leaves a table unreachable that has only a part, or whose database cannot compare rows', () => {
    const stamps = source('stamps', 'invoice_id>invoices.invoice_id');
    expect(planOf([...invoices('*'), stamps]).left).toEqual({ stamps: 'no-statement' });
    expect(planOf(invoices('*', 'mssql')).left).toEqual({ 'mssql:db.s.invoice_lines': 'no-statement' });
  });

  test('of people gives no statement from a part, and is followed from an address', () => {
    const records = [
      source('customers', 'shop*, id*, email'),
      source('orders', 'shop>customers.shop, customer_id>customers.id'),
    ];
    const { order, left } = planOf(records);
    expect([order, left]).toEqual([[], { customers: 'no-statement', orders: 'no-statement' }]);
    expect(planOf(records, 'customers.email').where('orders')).toMatch(/^\(customer_id, shop\) IN/);
  });

  test('that cannot be matched is not replaced by an address that was typed in', () => {
    const records = [
      source('customers', 'shop*, id*, email'),
      source('orders', 'customer_id>customers.id, email>customers.email'),
    ];
    expect(planOf(records, 'customers.email').left).toEqual({ orders: 'no-statement' });
  });

  test('of versions is one person', () => {
    expect(planOf([source('customers', 'id*, valid_from*, email')]).order).toEqual(['customers']);
  });

  const joined = (platform) => [
    source('customers', 'id*, email', platform),
    source('invoices', 'shop, invoice_id, customer_id>customers.id', platform),
    source('invoice_lines', 'shop, invoice_id', platform),
    built('stamps', 'select invoice_id from db.s.invoice_lines', 'table', platform),
    built('numbers', 'select invoice_id from db.s.invoices', 'table', platform),
    built(
      'n',
      'select count(*) n from db.s.invoices i join db.s.invoice_lines l on l.shop = i.shop and l.invoice_id = i.invoice_id',
      'table',
      platform,
    ),
  ];

  test('that only a join shows is matched whole, or by a number that nobody else has, or not at all', () => {
    const { of, where, left } = planOf(joined('postgres'));
    expect(where('invoice_lines')).toMatch(/^\(invoice_id, shop\) IN/);
    expect(of('invoice_lines').cautions).toEqual([expect.stringContaining('matches shop too')]);
    expect(of('numbers').cautions).toEqual([expect.stringContaining('stay if somebody else has the same')]);
    expect(left).toEqual({ stamps: 'no-statement' });
    expect(planOf(joined('mssql')).left['mssql:db.s.invoice_lines']).toBe('no-statement');
  });

  test('of people is seen from a table that only refers to them', () => {
    const records = [
      source('customers', 'shop*, id*, email'),
      source('orders', 'shop>customers.shop, customer_id>customers.id'),
    ];
    expect(planOf(records, 'orders.customer_id').order).toEqual([]);
  });

  test('is not assumed where the key is declared, or where other SQL joins by it alone', () => {
    const records = (id) => [
      source('customers', `${id}, email, currency`),
      source('orders', 'customer_id, currency'),
      built(
        'a',
        'select count(*) n from db.s.customers c join db.s.orders o on o.customer_id = c.id and o.currency = c.currency',
      ),
      built('b', 'select count(*) n from db.s.customers c join db.s.orders o on o.customer_id = c.id'),
    ];
    expect(planOf(records('id*')).where('orders')).toBe('customer_id = $1');
    expect(planOf(records('id')).where('orders')).toMatch(/^customer_id IN/);
  });
});

test("a key that unites two shops' customers gives no statement", () => {
  const { order, plan } = planOf(
    [
      CUSTOMERS,
      source('us_customers', 'id*:number'),
      built('all_customers', 'select id from db.s.customers union all select id from db.s.us_customers'),
    ],
    'all_customers.id',
  );
  expect(order).toEqual([]);
  expect(plan.unreachable.map(({ reason }) => reason)).toEqual(
    Array(3).fill(expect.stringContaining('unites keys')),
  );
});
