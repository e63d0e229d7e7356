import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { testDetector } from '@/test/detector-tester';
import { changedAt, chart, job, table, urn } from '@/test/records';
import { catalogWithSql } from '@/test/sql';
import { silentDuplicate } from './silent-duplicate';

const COLUMNS = 'order_id, customer_id, ordered_on, total, currency, channel, discount, tax';
const like = (name, options = {}) => table(name, COLUMNS, options);
const alike = (...names) => names.map((name) => like(name));
const pair = (action, asset, other) => ({
  action,
  detector: 'silent-duplicate',
  asset,
  other,
  reason: 'Agreed',
});
const many = (length, create) => Array.from({ length }, (_, at) => create(at));
const keeps = (name, reason) => ({
  summary: expect.stringContaining(`${name} looks like the one to keep, since it ${reason}`),
});

testDetector(silentDuplicate, {
  quiet: {
    aliases: [like('db.a.orders'), like('dbt:db.b.orders', { sibling: 'db.a.orders' })],
    'a copy with lineage, however long': [
      like('db.a.orders'),
      job('nightly', 'load', { inputs: ['db.a.orders'], outputs: ['db.x.wide'] }),
      like('db.b.orders', { reads: ['db.x.wide'] }),
    ],
    'a copy that its description declares': [
      like('db.a.orders'),
      like('db.b.orders', { description: 'A read replica of `a.orders`.' }),
    ],
    'a common parent, even one that was never ingested': [
      like('db.a.orders', { reads: ['raw'] }),
      like('db.b.orders', { reads: ['raw'] }),
    ],
    'a common descendant': [
      ...alike('db.a.orders', 'db.b.orders'),
      table('clean', 'id', { reads: ['db.a.orders'] }),
      table('union', 'id', { reads: ['clean', 'db.b.orders'] }),
    ],
    'other environments': alike(
      'db.a.orders',
      urn('db.a.orders').replace('PROD', 'DEV'),
      'db_qa.a.orders',
      'db.staging.orders',
      'db.a.orders_test',
    ),
    'date shards and numbered ones': alike(
      'db.a.orders',
      'db.a.orders_20240102',
      'db.a.orders_2024_01_02',
      'db.a.orders_2024_02_01',
      'db.y2023.orders',
      'db.a.orders_1',
      'db.a.orders_3',
      'db.a.orders_export_20240101',
      'db.a.orders_export_20240103',
    ),
    'shards of a second version': alike('db.a.orders_v2_20240101', 'db.a.orders_v2_20240102'),
    'tables numbered with no separator': alike('db.a.orders1', 'db.a.orders2', 'db.a.orders3'),
    'another grain': alike('db.a.sales_daily', 'db.b.sales_weekly', 'db.c.sales'),
    'another measure': alike('db.a.sales_gross', 'db.b.sales_net'),
    'a grain that is named after "by"': alike(
      'db.a.revenue',
      'db.a.revenue_by_product',
      'db.a.revenue_intraday',
    ),
    'imports and exports': alike('db.a.trade_imports', 'db.a.trade_exports'),
    'new and cumulative figures': alike('db.a.new_orders', 'db.a.orders', 'db.a.orders_cumulative'),
    "developers' own builds": alike('db.dbt_one.orders', 'db.dbt_two.orders', 'db.dbt_prod.orders'),
    'a history': alike('db.a.orders', 'db.a.orders_history', 'db.snapshots.orders'),
    'other regions': alike('db.a.orders_eu', 'db.a.orders_us', 'db.apac.orders'),
    'neighbours that are named apart on purpose': alike('db.a.web_orders', 'db.a.store_orders'),
    'one template under several names': alike('db.a.carts', 'db.a.quotes', 'db.a.invoices'),
    'tables whose keys are named after them': [
      table('db.a.orders', `${COLUMNS}, note, vat`),
      table('db.b.quotes', `${COLUMNS.replace('order_id', 'quote_id')}, note, vat`),
    ],
    'a schema for each tenant': ['acme', 'globex', 'initech', 'hooli'].flatMap((tenant) =>
      ['x', 'y', 'z'].map((name) =>
        table(
          `db.${tenant}.${name}`,
          many(6, (at) => `${name}_part${at}`),
        ),
      ),
    ),
    'tiny or generic tables': ['db.a', 'db.b'].flatMap((schema) => [
      table(`${schema}.rates`, 'currency, rate, valid_on'),
      table(`${schema}.kinds`, 'id, name, description, status, created_at, updated_at'),
      table(`${schema}.sheet`, 'col1, col2, col3, col4, col5, col6'),
    ]),
    "tables that share only a loader's columns": ['db.a.x', 'db.b.x'].map((name) =>
      table(name, 'amount, _fivetran_id, _fivetran_synced, _fivetran_deleted, _file, _line'),
    ),
    'tables that merely overlap': [like('db.a.orders'), table('db.b.orders', `${COLUMNS}, a, b, c`)],
    'views, topics and BI sources': [
      ...alike('db.a.orders', 'kafka:orders', 'looker:orders'),
      like('db.b.orders', { subTypes: { typeNames: ['View'] } }),
    ],
    'deprecated and deleted copies': [
      like('db.a.orders'),
      like('db.b.orders', { deprecation: { deprecated: true } }),
      like('db.c.orders', { removed: true }),
    ],
    "the policy's own variants": {
      records: alike('db.acme.orders', 'db.globex.orders'),
      policy: { duplicates: { variantWords: ['globex'] } },
    },
    'a suppressed pair': {
      records: alike('db.a.orders', 'db.b.orders'),
      policy: { exceptions: [pair('suppress', 'b.orders', 'a.orders')] },
    },
    'a forced pair, once one is deprecated': {
      records: [table('a', 'x'), table('b', 'y', { deprecation: { deprecated: true } })],
      policy: { exceptions: [pair('force', 'a', 'b')] },
    },
  },

  fires: {
    'a copy in other spelling, with one column more': {
      records: [
        like('db.a.orders'),
        table('db.a.orders_v2', `${COLUMNS.toUpperCase().replace('ORDER_ID', 'orderId')}, note`),
      ],
      findings: [
        {
          severity: 'low',
          title: 'orders_v2 looks like a copy of orders',
          asset: 'db.a.orders_v2',
          affected: ['db.a.orders_v2', 'db.a.orders'],
          evidence: [
            'db.a.orders: 8 columns, no readers, no owner.',
            'db.a.orders_v2: 9 columns, no readers, no owner. It adds note.',
          ],
        },
      ],
    },
    'a cluster once, without its variants': {
      records: alike(
        'db.a.orders',
        'db.b.orders',
        'db.a.orders2',
        'db.a.orders_backup_20240101',
        'db.a.orders_history',
      ),
      findings: [{ affected: ['db.a.orders2', 'db.a.orders_backup_20240101', 'db.b.orders', 'db.a.orders'] }],
    },
    'one grain in two spellings': {
      records: alike('db.a.daily_revenue', 'db.b.revenue_by_day'),
      findings: [{ severity: 'low' }],
    },
    'the same wide table under another name': {
      records: alike('db.sales.orders', 'db.finance.bookings'),
      findings: [{ summary: expect.stringContaining('Nothing shows which is the original') }],
    },
    'a copy beside a declared one, which is left out': {
      records: [like('db.a.orders'), like('db.b.orders', { reads: ['db.a.orders'] }), like('db.c.orders')],
      findings: [{ affected: ['db.c.orders', 'db.a.orders'] }],
    },
    'copies that both feed reports': {
      records: [
        like('db.a.orders', { usageFeatures: { usageCountLast30Days: 1 } }),
        like('db.b.orders', { usageFeatures: { usageCountLast30Days: 90 } }),
        chart('A', ['db.a.orders/total']),
        chart('B', ['db.b.orders/total']),
      ],
      findings: [{ severity: 'high', ...keeps('b.orders', 'is used the most') }],
    },
    'an abandoned original': {
      records: [
        like('db.a.orders', changedAt(Date.UTC(2020, 0))),
        like('db.a.orders_new', changedAt(Date.UTC(2024, 0))),
      ],
      findings: [keeps('orders_new', 'was loaded last')],
    },
    'a replica on another platform': {
      records: alike('postgres:shop.public.orders', 'db.a.orders'),
      findings: [{ remedy: expect.stringContaining('Record the lineage') }],
    },
    'a looser likeness where the policy allows it': {
      records: [like('db.a.orders'), table('db.b.orders', `${COLUMNS}, a, b, c`)],
      policy: { duplicates: { similarity: 0.7 } },
      findings: [{ asset: 'db.b.orders' }],
    },
    'the pairs that an exception leaves': {
      records: alike('db.a.orders', 'db.b.orders', 'db.c.orders'),
      policy: {
        exceptions: [pair('suppress', 'a.orders', 'b.orders'), pair('suppress', 'a.orders', 'c.orders')],
      },
      findings: [{ affected: ['db.c.orders', 'db.b.orders'] }],
    },
    'a forced pair once, however it is named': {
      records: [table('a', 'x'), table('b', 'y', { owners: ['ana'] })],
      policy: { exceptions: [pair('force', 'a', 'b'), pair('force', 'b', 'a')] },
      findings: [{ affected: ['a', 'b'], summary: expect.stringContaining('“Agreed”') }],
    },
    'a forced pair that the rules find too': {
      records: alike('db.a.orders', 'db.b.orders'),
      policy: { exceptions: [pair('force', 'a.orders', 'b.orders')] },
      findings: [{ asset: 'db.b.orders' }],
    },
    '2,000 near copies once': {
      records: many(2000, (at) => table(`db.a.orders_copy_${at}`, `${COLUMNS}, extra_${at}`)),
      findings: [{ title: expect.stringContaining('1,999 tables') }],
    },
  },

  notChecked: {
    'a table with no schema': {
      records: [like('db.a.orders'), table('db.b.orders')],
      reasons: ['no schema'],
    },
  },
});

test('a look-alike that unreadable code builds is not checked, and the others still are', () => {
  const catalog = catalogWithSql([
    ...alike('db.a.orders', 'db.b.orders'),
    like('db.c.orders', {
      viewProperties: { viewLanguage: 'python', viewLogic: 'def model(dbt, session): ...' },
    }),
  ]);
  const { findings, wasChecked } = scan({ catalog, policy: DEFAULT_POLICY, detectors: [silentDuplicate] });
  expect(findings.map(({ title }) => title)).toEqual(['b.orders looks like a copy of a.orders']);
  expect(wasChecked('silent-duplicate', urn('db.c.orders'))).toBe(false);
});
