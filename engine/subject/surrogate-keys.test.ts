import { expect, test } from 'vitest';
import { built, CUSTOMERS, ORDERS, planOf, source } from '@/test/subject';

test.each([
  ['a part of their key', 'select md5(left(email, 3) || zip_code) k from db.s.customers'],
  [
    'two rows of one table',
    'select md5(a.email || b.zip_code) k from db.s.customers a join db.s.customers b on a.phone = b.phone',
  ],
  ['somebody whom they only referred', "select md5(referred_by || '-' || customer_id) k from db.s.referrals"],
  [
    'a value that SQL does not make the same way twice',
    'select md5(email || zip_code || random()) k from db.s.customers',
  ],
  ['columns of two tables', 'select md5(c.email || o.total) k from db.s.customers c, db.s.orders o'],
])('a hash of %s is listed, and gets no statement', (_, sql) => {
  const referrals = source('referrals', 'customer_id>customers.id, referred_by>customers.id');
  const { order, left } = planOf([CUSTOMERS, ORDERS, referrals, built('hashed', sql)]);
  expect(order).not.toContain('hashed');
  expect(left).toHaveProperty('hashed');
});

test('a hash that is made again says how, and warns of values that have changed', () => {
  const { of, order } = planOf([
    CUSTOMERS,
    built('hashed', "select md5(id || '-' || zip_code) k from db.s.customers"),
  ]);
  expect(order).toEqual(['hashed', 'customers']);
  expect(of('hashed')).toMatchObject({
    how: expect.stringContaining('k is made from id and zip_code.'),
    cautions: [expect.stringContaining('no longer have the values')],
  });
});

test('a table with a hash of its own is still matched by their key before a typed address', () => {
  const records = [
    CUSTOMERS,
    source('orders', 'customer_id:number>customers.id, email>customers.email, day'),
    built('keyed', "select md5(customer_id || '-' || day) k, customer_id, email from db.s.orders"),
  ];
  expect(planOf(records, 'customers.email').where('keyed')).toMatch(
    /^customer_id IN .* OR \(customer_id IS NULL/,
  );
});
