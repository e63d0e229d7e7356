import { expect, test } from 'vitest';
import { placeOf } from '@/engine/catalog/place';
import { feature, featureUrn, field, short, table } from '@/test/records';
import { catalogWithSql, view } from '@/test/sql';
import { featureColumnsOf } from './feature-columns';

function bridge(sources, properties) {
  const catalog = catalogWithSql([
    table('db.orders', 'TOTAL, fee, buyer.age'),
    table('db.refunds', 'fee, reason'),
    view('db.daily', null, 'select fee as total from orders'),
    feature('f.total', sources, properties),
  ]);
  const { tier, columns } = featureColumnsOf(catalog, catalog.byUrn.get(featureUrn('f.total')));
  return [
    tier,
    ...columns.map((column) => short(placeOf(column))),
    ...catalog.dangling.map(({ from }) => `missing ${from.column}`),
  ];
}

test.each([
  [['db.orders/fee'], undefined, ['declared', 'db.orders/fee']],
  [['db.orders'], 'fee', ['declared', 'db.orders/fee']],
  [['db.orders'], '["fee", "buyer.age"]', ['declared', 'db.orders/fee', 'db.orders/buyer.age']],
  [['db.orders', 'db.refunds'], 'refunds.fee, total', ['declared', 'db.refunds/fee', 'db.orders/TOTAL']],
  [[], `${field('db.orders/fee')},refunds.reason`, ['declared', 'db.orders/fee', 'db.refunds/reason']],
  [['db.orders', 'db.refunds'], undefined, ['name', 'db.orders/TOTAL']],
  [['db.daily'], undefined, ['name', 'db.daily/total']],
  [['db.refunds'], undefined, ['dataset', 'db.refunds/fee', 'db.refunds/reason']],
  [['db.daily'], 'gone', ['dataset', 'db.daily/total', 'missing gone']],
  [[], 7, ['dataset']],
])('sources %j with source_columns %j', (sources, source_columns, expected) => {
  expect(bridge(sources, { source_columns })).toEqual(expected);
});
