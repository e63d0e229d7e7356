import { expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { registerCsv } from '@/engine/reports/register-csv';
import { catalogOf, table } from '@/test/records';
import { shop } from '@/test/shop';
import { registerPage, registerRows } from './register-view';
import { createViewContext } from './view-context';

const ALL = { search: '', class: [], evidence: [], label: [], use: [], platform: [], owner: [], cursor: 0 };
const contextOf = (records, policy = {}) =>
  createViewContext(catalogOf(records), parsePolicy(policy, 'The policy'));
const linesOf = ({ rows }) =>
  rows.map((row) => `${row.asset.name}.${row.column} ${row.dataClass} ${row.basis} ${row.labelState}`);

test('every personal column is listed, whatever shows it, and no other', () => {
  const columns = [
    'customer_id',
    'contact @Email Address',
    'zip',
    'dob:date #PII',
    'order_date:date',
    'notes #PII',
    'memo "Contains PII."',
    'fax_status',
    'last_name #Non-PII',
  ];
  const records = [
    table('orders', columns),
    table('stores', 'city'),
    table('old', 'email', { removed: true }),
  ];
  expect(linesOf(registerPage(contextOf(records), ALL))).toEqual([
    'orders.customer_id key name none',
    'orders.contact identifier term labelled',
    'orders.zip location type missing',
    'orders.dob birth-date type labelled',
    'orders.notes content tag labelled',
    'orders.memo other description missing',
  ]);
});

test('a row says where its column flows, and who owns it', () => {
  const { rows } = registerPage(contextOf(shop()), { ...ALL, search: 'public customers.email' });
  expect(rows).toMatchObject([
    { asset: { owners: ['data-platform'] }, labels: [{ name: 'PII' }], flow: { tables: 2, consumers: 2 } },
  ]);
});

test("a facet's counts ignore its own filter and follow the others", () => {
  const page = registerPage(contextOf(shop()), { ...ALL, class: ['identifier'], label: ['missing'] });
  expect(linesOf(page)).toEqual(['mailing.contact identifier type missing']);
  expect(page.facets.label).toEqual([
    { value: 'labelled', count: 4 },
    { value: 'missing', count: 1 },
  ]);
  expect([page.whole.identifiers, page.matching.columns]).toEqual([5, 1]);
});

test('exceptions add and remove columns, as they do in the inbox', () => {
  const exception = (action, column) => ({
    detector: 'pii-regression',
    action,
    asset: 't',
    column,
    reason: 'Seen',
  });
  const policy = { exceptions: [exception('suppress', 'email'), exception('force', 'blob')] };
  expect(linesOf(registerPage(contextOf([table('t', 'email, blob')], policy), ALL))).toEqual([
    't.blob other exception missing',
  ]);
});

test('pages follow each other, an export has them all, and tables with no schema are counted', () => {
  const context = contextOf([
    ...Array.from({ length: 130 }, (_, at) => table(`t${at}`, 'email')),
    table('blank'),
  ]);
  const first = registerPage(context, ALL);
  const second = registerPage(context, { ...ALL, cursor: first.nextCursor });
  expect([first.rows.length, second.nextCursor, first.unread]).toEqual([100, null, 1]);
  expect([...first.rows, ...second.rows]).toEqual(registerRows(context, ALL));
});

test('a name stays text in a spreadsheet', () => {
  const csv = registerCsv(registerRows(contextOf([table('t', ['=cmd|x #PII'])]), ALL));
  expect(csv.split('\r\n')[1]).toMatch(
    /^t,snowflake,,'=cmd\|x,string,Other,personal data,The tag PII,Labelled,PII,.*,user,plain,no,,unknown,$/,
  );
});
