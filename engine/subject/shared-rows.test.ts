import { expect, test } from 'vitest';
import { table } from '@/test/records';
import { CUSTOMERS, planOf, source } from '@/test/subject';

test('a copy of their addresses gets no statement where nothing shows who else uses them', () => {
  const from = Object.fromEntries(
    ['id', 'customer_id'].map((name) => [name, `postgres:db.s.addresses/${name}`]),
  );
  const { order, left } = planOf([
    CUSTOMERS,
    source('addresses', 'id*, customer_id>customers.id'),
    source('orders', 'customer_id>customers.id, address_id>addresses.id'),
    table('dw.raw.addresses', 'id, customer_id', { from }),
  ]);
  expect(order).toEqual(['orders', 'addresses', 'customers']);
  expect(left).toEqual({ addresses: 'shared', 'dw.raw.addresses': 'shared' });
});
