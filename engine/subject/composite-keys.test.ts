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

  test('that only a join shows is matched as far as it can be, with a warning', () => {
    const { of, where } = planOf([
      CUSTOMERS,
      source('invoices', 'shop, invoice_id, customer_id>customers.id'),
      source('invoice_lines', 'shop, invoice_id'),
      built('stamps', 'select invoice_id from db.s.invoice_lines'),
      built('n', 'select count(*) n from db.s.invoices join db.s.invoice_lines using (shop, invoice_id)'),
    ]);
    expect(where('invoice_lines')).toMatch(/^\(invoice_id, shop\) IN/);
    expect(of('invoice_lines').cautions).toEqual([expect.stringContaining('matches all of that')]);
    expect(of('stamps').cautions).toEqual([expect.stringContaining('matches only a part')]);
  });
});
