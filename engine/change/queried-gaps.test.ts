import { expect, test } from 'vitest';
import { DAY } from '@/engine/base/duration';
import { parsePolicy } from '@/engine/policy/policy';
import { classifyReport } from '@/engine/reports/classify-report';
import { aspects, chart, queriedAt, table, takenAt, urn } from '@/test/records';
import { catalogWithSql } from '@/test/sql';
import { reviewChange } from './review-change';

const NOW = Date.UTC(2026, 6, 1);
const platforms = [{ name: 'snowflake', connected: true }];
const orders = table('orders', 'id, total:number, note', queriedAt(NOW - DAY, 400, { total: 340 }));

function review(column, { change = { kind: 'drop' }, policy, now = NOW, more = [] } = {}) {
  const catalog = catalogWithSql(takenAt(NOW, [orders, ...more]));
  return reviewChange(
    catalog,
    parsePolicy({ platforms, ...policy }, 'test'),
    { asset: 'orders', column, change },
    now,
  );
}

test('a column that only people query is not safe to drop, and that holds up no fix', () => {
  expect(review('total')).toMatchObject({
    verdict: 'cannot-tell',
    summary:
      'Dropping orders.total breaks nothing that is visible, but it may still be unsafe. orders.total was queried 340 times this month.',
    coverage: { blindSpots: [], doubts: [{ kind: 'queried', queries: 340 }] },
  });
});

test('its neighbour is, and so is an addition', () => {
  expect(review('note').verdict).toBe('safe');
  expect(review('fresh', { change: { kind: 'add' } }).verdict).toBe('safe');
});

test('the counts of an old export are dated', () => {
  expect(review('total', { now: NOW + 40 * DAY }).summary).toContain('340 times in the month to 2026-07-01.');
});

test('queries of a view that a star passes the column to count too', () => {
  const view = table('recent', 'id, total, note', {
    viewProperties: { viewLogic: 'select * from orders', viewLanguage: 'SQL' },
    ...queriedAt(NOW - DAY, 5, { note: 1 }),
  });
  expect(review('note', { more: [view] }).summary).toContain('recent.note was queried 1 time this month.');
});

test("the queries of the one account that builds tables from a column are a pipeline's", () => {
  const view = (name, viewLogic) =>
    table(name, 'total', {
      viewProperties: { viewLogic, viewLanguage: 'SQL' },
      subTypes: { typeNames: ['View'] },
    });
  const staged = view('staged', 'select total from orders');
  const built = table('built', 'total', { from: { total: 'staged/total' } });
  const isDoubted = (readers, ...usersByDay) => {
    const days = usersByDay.map((users, ago) =>
      aspects(urn('orders'), queriedAt(NOW - (ago + 1) * DAY, 9, { total: 9 }, users)),
    );
    return review('total', { more: [...readers, ...days] }).coverage.doubts.some(
      ({ kind }) => kind === 'queried',
    );
  };
  expect(isDoubted([staged, built], ['dbt'], ['dbt'])).toBe(false);
  expect(isDoubted([staged, built], ['dbt'], ['ana'])).toBe(true);
  expect(isDoubted([staged, built], ['dbt', 'ana'])).toBe(true);
  expect(isDoubted([staged, built], ['dbt'], [])).toBe(true);
  expect(isDoubted([staged, chart('Sales', ['orders/total'])], ['ana'])).toBe(true);
});

test('only an acceptance of its queries settles it', () => {
  const accepting = (only) => ({
    acceptedBlindSpots: [{ asset: 'orders', only, reason: 'Told', until: '2099-01-01' }],
  });
  const verdicts = [undefined, 'missing-sql', 'queried'].map(
    (only) => review('total', { policy: accepting(only) }).verdict,
  );
  expect(verdicts).toEqual(['cannot-tell', 'cannot-tell', 'safe']);
});

test('a personal column is unread only where both its queries and its readers are known', () => {
  const people = (name, usage) => table(name, 'email, phone_number, first_name', usage);
  const counted = queriedAt(NOW, 9, { email: 9 });
  const catalog = catalogWithSql([
    people('customers', counted),
    chart('Calls', ['customers/phone_number']),
    people('members'),
    people('users', counted),
    ...['customers', 'users'].map((name) => aspects(urn(name), queriedAt(NOW - 28 * DAY, 0))),
    table('export', null, { reads: ['users'] }),
  ]);
  expect(classifyReport(catalog, parsePolicy({}, 'test')).columns.map(({ use }) => use)).toEqual([
    ...['queried', 'downstream', 'unread'],
    ...['unknown', 'unknown', 'unknown'],
    ...['queried', 'unknown', 'unknown'],
  ]);
});
