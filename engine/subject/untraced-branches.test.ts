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

  test('is reached if the other table only adds columns', () => {
    const { order } = planOf([
      CUSTOMERS,
      source('tiers', 'code, discount'),
      made('priced', 'id, discount', { id: 'customers/id', discount: 'tiers/discount' }),
    ]);
    expect(order).toEqual(['priced', 'customers']);
  });
});
