import { describe, expect, test } from 'vitest';
import { table } from '@/test/records';
import { built, CUSTOMERS, planOf, source } from '@/test/subject';

describe('a table with column lineage and no SQL', () => {
  const made = (name, columns, from, reads = []) =>
    table(`postgres:db.s.${name}`, columns, {
      from: Object.fromEntries(
        Object.entries(from).map(([to, text]) => [to, text.replace(/\w+\//g, 'postgres:db.s.$&')]),
      ),
      reads: reads.map((one) => `postgres:db.s.${one}`),
    });

  test.each([
    ['gives no column', 'code, label', {}],
    [
      'fills the same columns',
      'code, phone, vat',
      { phone: 'customers/phone + shops/phone', vat: 'shops/vat' },
    ],
    ['has an id of its own', 'id, vat', { vat: 'shops/vat' }],
  ])('may be a union if another upstream table %s', (_, columns, from) => {
    const { order, left, plan } = planOf([
      CUSTOMERS,
      source('shops', columns),
      made('parties', 'id, phone, vat', { id: 'customers/id', ...from }, ['customers', 'shops']),
      built('dim_customers', 'select id from db.s.parties'),
    ]);
    expect(order).toEqual(['customers']);
    expect(Object.keys(left)).toEqual(['dim_customers', 'parties']);
    expect(plan.unreachable[1].reason).toContain('also reads shops');
  });

  test.each([
    ['each branch fills columns of its own', 'priced', 'id, vat', { id: 'customers/id', vat: 'shops/vat' }],
    [
      'the other branch has such a key too',
      'billed',
      'customer_id, vat',
      { customer_id: 'customers/id as COPY: id', vat: 'legacy/vat' },
    ],
    ['its name is not that of its only known source', 'parties', 'id', { id: 'customers/id' }],
    ['a column labels the branches', 'all_customers', 'id, source_system', { id: 'customers/id' }],
  ])('may be a union if %s, and so may its copies', (_, name, columns, from) => {
    const [key] = Object.keys(from);
    const records = [
      CUSTOMERS,
      source('shops', 'code, vat'),
      source('legacy', 'customer_id, vat'),
      made(name, columns, from),
      built('dim_customers', `select ${key} as customer_id from db.s.${name}`),
    ];
    const { order, left } = planOf(records);
    expect([order, left[name], left.dim_customers]).toEqual([['customers'], 'shared', 'shared']);
    const keys = [{ column: `${name}.${key}`, references: 's.customers.id' }];
    expect(planOf(records, 'customers.id', { privacy: { keys } }).order).toEqual(
      expect.arrayContaining([name, 'dim_customers']),
    );
  });

  test.each([
    ['the table is named after them', 'priced_customers', 'id', 'tier'],
    ['the column is', 'priced', 'customer_id', 'tier'],
    ['a key ties the other table to theirs', 'priced', 'buyer', 'tier>tiers.code'],
  ])('is reached if %s', (_, name, key, tier) => {
    const { order } = planOf([
      source('customers', `id*, email, ${tier}`),
      source('tiers', 'code, discount'),
      made(name, `${key}, discount`, { [key]: 'customers/id as COPY: id', discount: 'tiers/discount' }),
    ]);
    expect(order).toEqual([name, 'customers']);
  });
});
