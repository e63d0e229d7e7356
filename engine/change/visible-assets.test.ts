import { expect, test } from 'vitest';
import { catalogOf, chart, table } from '@/test/records';
import { assetTerm } from './visible-assets';
import { describeTerm } from './wording';

const tables = Array.from({ length: 23 }, (_, at) => table(`t${at}`, 'id'));
const termWith = (dark, records = [], ...others) =>
  assetTerm(catalogOf([...tables, ...records]), [
    { name: 'snowflake', connected: true },
    { connected: false, expectedAssets: 4, ...dark },
    ...others,
  ]);

test('losing every dashboard costs half, however few they are', () => {
  const term = termWith({ name: 'tableau' });
  expect([term.share, describeTerm(term)]).toEqual([
    0.5,
    '23 of 27 expected assets are visible: 23 of 23 for tables and 0 of 4 for reports, which weigh the same',
  ]);
});

test('losing one of two reporting tools costs its part of the reports', () => {
  const charts = ['a', 'b', 'c', 'd'].map((name) => chart(name, ['t0/id']));
  expect(termWith({ name: 'tableau' }, charts, { name: 'looker', connected: true }).share).toBe(0.75);
});

test.each([{ name: 'Postgres' }, { name: 'kafka', hostsConsumers: false }, { name: 's3', holds: 'tables' }])(
  '$name is weighed with the tables',
  (dark) => expect(termWith(dark).share).toBe(23 / 27),
);
