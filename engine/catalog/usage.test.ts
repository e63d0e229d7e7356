import { expect, test } from 'vitest';
import { DAY } from '@/engine/base/duration';
import { aspects, catalogOf, dashboardUrn, queriedAt, storeOf, table, takenAt, urn } from '@/test/records';
import { toRecord } from './aspects/records';
import { queriesOfColumn } from './usage';

const NOW = Date.UTC(2026, 6, 1);
const day = (ago, total, fields) => aspects(urn('orders'), queriedAt(NOW - ago * DAY, total, fields));
const recordsWith = (...days) => takenAt(NOW, [table('orders', 'id, total, note'), ...days]);
const ordersWith = (...days) => catalogOf(recordsWith(...days)).assets[0];

test('the days of the last month add up, in any order, and a day that is sent again counts once', () => {
  const orders = ordersWith(
    day(29, 4, { TOTAL: 4 }),
    day(1, 9),
    day(45, 99, { note: 99 }),
    day(1, 2, { total: 1, id: 2 }),
  );
  expect([orders.usage, orders.columns.map(queriesOfColumn)]).toEqual([6, [2, 5, 0]]);
});

test('a snapshot keeps the whole month', () => {
  const held = storeOf(recordsWith(day(1, 2), day(2, 3))).get(urn('orders'));
  expect(catalogOf([toRecord(urn('orders'), held)]).assets[0].usage).toBe(5);
});

test.each([
  ['an abandoned table has lost its last count', [day(60, 500)], null],
  ['one idle day shows nothing', [day(1, 0)], null],
  ['an idle day does not hide a weekly use', [day(1, 0), day(6, 7)], 7],
  ['four idle weeks show that it is unused', [day(1, 0), day(29, 0)], 0],
])('%s', (_, days, usage) => {
  expect(ordersWith(...days).usage).toBe(usage);
});

test('counts that name no column say nothing of any', () => {
  expect(ordersWith(day(1, 9)).columns.map(queriesOfColumn)).toEqual([null, null, null]);
});

test('a few days of counts do not show that the other columns are unused', () => {
  expect(ordersWith(day(1, 9, { id: 9 }), day(5, 0)).columns.map(queriesOfColumn)).toEqual([9, null, null]);
});

test("a dashboard's views age too", () => {
  const viewed = (name, ago) =>
    aspects(dashboardUrn(name), {
      dashboardUsageStatistics: { timestampMillis: NOW - ago * DAY, viewsCount: 8 },
    });
  const { assets } = catalogOf([viewed('a', 1), viewed('b', 90)]);
  expect(assets.map(({ usage }) => usage)).toEqual([8, null]);
});
