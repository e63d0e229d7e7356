import { expect, test } from 'vitest';
import { aspects, feature, model, table, urn } from '@/test/records';
import { built, CUSTOMERS, nameOf, planOf, source } from '@/test/subject';

test('it says what dbt rebuilds, and what keeps rows for good', () => {
  const kinds = ['table', 'view', 'incremental', 'snapshot', 'materialized_view'];
  const { plan } = planOf([
    CUSTOMERS,
    ...kinds.map((kind) => built(kind, 'select id from db.s.customers', kind)),
    table('s3:lake/dump', 'customer_id', { from: { customer_id: 'postgres:db.s.customers/id as COPY: id' } }),
    table('s3:lake/unknown', null, { reads: ['postgres:db.s.customers'] }),
    feature('people.zip_code', ['postgres:db.s.customers/zip_code']),
    model('churn', ['people.zip_code']),
    built('totals', 'select zip_code, count(*) n from db.s.customers group by 1'),
  ]);
  expect(plan.tables.map((one) => [nameOf(one.asset), one.storage, one.delete !== null])).toEqual([
    ['incremental', 'incremental', true],
    ['materialized_view', 'refreshed', false],
    ['snapshot', 'snapshot', true],
    ['table', 'rebuilt', true],
    ['view', 'view', false],
    ['customers', 'source', true],
  ]);
  expect(plan.unreachable.map(({ storage, obstacle }) => `${storage} ${obstacle}`)).toEqual([
    'export no-statement',
    'export no-key',
    'export no-key',
    'trained no-key',
  ]);
});

test('the policy can say whose rows are, and an entry that names nothing is reported', () => {
  const keys = ['reviews.author', 'reviews.typo'].map((column) => ({ column, references: 'customers.id' }));
  const { order, plan } = planOf([CUSTOMERS, source('reviews', 'author:number, text')], 'customers.id', {
    privacy: { keys },
  });
  expect(order).toEqual(['reviews', 'customers']);
  expect(plan.notChecked.map(({ reason }) => reason)).toEqual([expect.stringContaining('"reviews.typo"')]);
});

test('a start that several people may share, and a platform that is missing, are named', () => {
  const records = [
    source('customers', 'tenant*, id*'),
    aspects(urn('db.s.blank'), { status: { removed: false } }),
  ];
  const { plan } = planOf(records, 'customers.id', { platforms: [{ name: 'tableau', connected: false }] });
  expect(plan.cautions).toEqual([expect.stringContaining('only a part of the primary key')]);
  expect(plan.notChecked.map(({ reason }) => reason)).toEqual([
    '1 dataset has no schema.',
    'Tableau is not in the catalog, so what it holds is unknown.',
  ]);
});
