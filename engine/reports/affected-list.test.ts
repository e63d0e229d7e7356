import { expect, test } from 'vitest';
import { indexByUrn } from '@/engine/catalog/place-name';
import { answerOfReview } from '@/engine/change/answer';
import { UNDESCRIBED } from '@/engine/change/proposed-change';
import { reviewChange } from '@/engine/change/review-change';
import { parsePolicy } from '@/engine/policy/policy';
import { catalogOf, chart, table } from '@/test/records';
import { affectedCsv, affectedMessage, affectedRows, filterRows, groupRows } from './affected-list';

const from = (source, ...names) => ({
  from: Object.fromEntries(names.map((name) => [name, `${source} as SQL: abs(x)`])),
});
const catalog = catalogOf([
  table('db.raw.orders', 'total'),
  table('db.staging.sales', 'net, gross', {
    ...from('db.raw.orders/total', 'net', 'gross'),
    owners: ['ana'],
  }),
  table('db.marts.annual', 'sum', { ...from('db.staging.sales/net', 'sum'), owners: ['ana', 'bo'] }),
  table('db.marts.=cmd', 'sum', from('db.marts.annual/sum', 'sum')),
  table('db.staging.tax', 'vat', { ...from('db.raw.orders/total', 'vat'), owners: ['bo'] }),
  chart('Revenue', ['db.staging.sales/gross']),
]);
const policy = parsePolicy({ platforms: [{ name: 'snowflake', connected: true }] }, 'The policy');
const review = (change, rules = policy) =>
  reviewChange(catalog, rules, { asset: 'orders', column: 'total', change }, 0);
const dropped = review({ kind: 'drop' });
const rows = affectedRows(dropped.affected, indexByUrn(dropped.assets));
const narrowed = (filter) => filterRows(rows, { find: '', effect: [], owner: [], schema: [], ...filter });
const names = (some) => some.map(({ asset }) => asset.name);

test('the answer counts assets, and the message names each one, the direct ones first', () => {
  expect(dropped.summary).toBe('Dropping orders.total breaks 4 tables and 1 chart; 2 fail first.');
  expect(affectedMessage(groupRows(rows, 'order'), 'order').split('\n')).toEqual([
    'Fail first (2)',
    '- Snowflake sales: net, gross · Hard break · ana',
    '- Snowflake tax: vat · Hard break · bo',
    '',
    'Further downstream (3)',
    '- Looker Revenue: whole chart · Hard break · No owner',
    '- Snowflake annual: sum · Hard break · ana, bo',
    '- Snowflake =cmd: sum · Hard break · No owner',
  ]);
});

test('an asset with two owners is under both, and in the export once, as text', () => {
  const groups = groupRows(rows, 'owner');
  expect(groups.map((group) => [group.title, names(group.rows)])).toEqual([
    ['ana', ['sales', 'annual']],
    ['bo', ['tax', 'annual']],
    ['No owner', ['Revenue', '=cmd']],
  ]);
  const lines = affectedCsv(groups).trim().split('\r\n');
  expect(lines.map((line) => line.split(',').slice(0, 7).join())).toEqual([
    'asset,platform,location,effect,order,affected,owners',
    'sales,snowflake,db / staging,Hard break,first,"net; gross",ana',
    'annual,snowflake,db / marts,Hard break,downstream,sum,"ana; bo"',
    'tax,snowflake,db / staging,Hard break,first,vat,bo',
    'Revenue,looker,,Hard break,downstream,whole chart,',
    "'=cmd,snowflake,db / marts,Hard break,downstream,sum,",
  ]);
});

test.each([
  [{ find: 'GROSS' }, ['sales']],
  [{ find: 'marts ana' }, ['annual']],
  [{ owner: ['bo'], schema: ['Snowflake · db / staging'] }, ['tax']],
  [{ owner: ['No owner'] }, ['Revenue', '=cmd']],
  [{ effect: ['silent-break'] }, []],
])('%j leaves %j', (filter, expected) => {
  expect(names(narrowed(filter))).toEqual(expected);
});

test('a redefinition states its new meaning, whatever words that holds', () => {
  const answer = (meaning) => answerOfReview(review({ kind: 'redefine', meaning }));
  const harm = 'silently breaks 4 tables and 1 chart; 2 are hit first.';
  expect(answer('Net. It may be negative')).toEqual({
    headline: `Redefining orders.total as “Net. It may be negative” ${harm}`,
    notes: [],
  });
  expect(answer(UNDESCRIBED).headline).toBe(`Redefining orders.total ${harm}`);
  const long = 'very '.repeat(40).trim();
  expect(answer(long).notes).toEqual([`The new meaning in full: “${long}”`]);
});
