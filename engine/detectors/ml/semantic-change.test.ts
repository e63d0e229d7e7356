import { expect } from 'vitest';
import { testDetector } from '@/test/detector-tester';
import { aspects, feature, field, model, property, table, typed } from '@/test/records';
import { view } from '@/test/sql';
import { semanticChange } from './semantic-change';

const STAGING = 'select id, amount, fee from raw';
const INPUTS = 'select id, sum(amount) as x, max(fee) as y from stg group by id';
const pipeline = ({
  amount = 'amount',
  raw = {},
  stg = STAGING,
  inputs = INPUTS,
  more = [],
  ...options
} = {}) => [
  table('raw', ['id', amount, 'fee', 'unread'], raw),
  view('stg', null, stg),
  view('inputs', null, inputs),
  feature('f.x', ['inputs']),
  feature('f.y', ['inputs']),
  model('m', ['f.x', 'f.y'], options),
  ...more,
];
const change = (before, after, findings) => ({
  baseline: pipeline(before),
  records: pipeline(after),
  findings,
});
const described = (before, after, findings) =>
  change({ amount: `amount "${before}"` }, { amount: `amount "${after}"` }, findings);
const retyped = (before, after, findings) =>
  change(...[before, after].map((amount) => ({ raw: typed({ id: 'int', amount, fee: 'int' }) })), findings);
const withUnit = (unit) => ({ more: [aspects(field('raw/amount'), property('unit', unit))] });
const titled = (title) => [{ title: expect.stringContaining(title) }];

testDetector(semanticChange, {
  quiet: {
    'no change': change({}, {}),
    'a unit that is written down for the first time': described('The amount.', 'The amount, in EUR.'),
    'a rewording': described('Order total in USD', 'What the customer paid, in US dollars'),
    'a column that no model reads': {
      baseline: [table('other', ['x "In USD"']), ...pipeline()],
      records: [table('other', ['x "In EUR"']), ...pipeline()],
    },
    'a term that is added': change({ amount: 'amount @Revenue' }, { amount: 'amount @Revenue @Forecast' }),
    'a term that bears no meaning': change({ amount: 'amount @Draft' }, { amount: 'amount @Certified' }),
    'one term for a currency in place of another for it': change(
      { amount: 'amount @USD' },
      { amount: 'amount @US Dollar' },
    ),
    'more room in a type': retyped('number(10,2)', 'number(18,2)'),
    'SQL that is only respelled': change(
      {},
      { inputs: 'select s.id, SUM(s.amount) x, MAX(s.fee) y from stg s group by 1' },
    ),
    'the same SQL, once the schema of its source is known': {
      baseline: pipeline({
        raw: { schemaMetadata: undefined },
        stg: "select 'all' as unread, id, amount, fee from raw where unread is null",
      }),
      records: pipeline({ stg: "select 'all' as unread, id, amount, fee from raw where unread is null" }),
    },
    'a new staging model': change(
      {},
      {
        stg: 'select id, amt as amount, fee from base',
        more: [view('base', null, 'select id, amount as amt, fee from raw')],
      },
    ),
    'logic that moves between models': change(
      { inputs: 'select sum(amount / 100) as x, max(fee) as y from stg group by id' },
      { stg: 'select id, amount / 100 as amount, fee from raw' },
    ),
    'an upstream that is ingested for the first time': change(
      {},
      { raw: { from: { amount: 'app/cents as SQL: cents / 100' } }, more: [table('app', 'cents')] },
    ),
    'the date of the run, compiled into a window': change(
      ...['01', '02'].map((day) => ({
        stg: `${STAGING} where unread > date '2026-01-${day}' - interval '7 days'`,
      })),
    ),
  },

  fires: {
    'USD to EUR': described('Total in USD', 'Total in EUR', [
      {
        severity: 'high',
        asset: 'raw',
        columns: ['amount'],
        title: 'raw.amount changed its currency from USD to EUR',
        proof: ['raw/amount > stg/amount > inputs/x > x > m > m-api'],
      },
    ]),
    'dollars to cents': described(
      'Total in dollars',
      'Total in cents',
      titled('its unit from whole units of currency to cents'),
    ),
    'a unit in a property': change(withUnit('kg'), withUnit('lb'), titled('from kilograms to pounds')),
    'a currency in a term': change(
      { amount: 'amount @Currency.USD' },
      { amount: 'amount @Currency.EUR' },
      titled('currency from USD to EUR'),
    ),
    'a description that leaves its term behind': change(
      { amount: 'amount @USD "In USD"' },
      { amount: 'amount @USD "In EUR"' },
      titled('USD to EUR'),
    ),
    'another term': change(
      { amount: 'amount @Gross Revenue' },
      { amount: 'amount @Net Revenue' },
      titled('term from Gross Revenue to Net Revenue'),
    ),
    'whole numbers that gain a fraction': retyped('number(10,0)', 'number(18,2)', titled('its type from')),
    'a new expression, at the column where it starts': change(
      {},
      { stg: 'select id, amount * 100 as amount, fee from raw' },
      [{ asset: 'stg', columns: ['amount'], comparisons: [{ sides: ['Before', 'Now'] }] }],
    ),
    'a new filter, once for its table': change({}, { stg: `${STAGING} where unread = 'no'` }, [
      {
        asset: 'stg',
        title: 'stg is made from other rows',
        columns: expect.arrayContaining(['amount', 'fee']),
      },
    ]),
    'a currency that its copies repeat, once at the root': change(
      ...['USD', 'EUR'].map((code) => ({
        amount: `amount "In ${code}"`,
        more: [table('stg', ['id', `amount "In ${code}"`, 'fee'])],
      })),
      [{ asset: 'raw' }],
    ),
    'a column that only a filter reads': {
      ...change(
        ...['USD', 'EUR'].map((code) => ({
          amount: `amount "In ${code}"`,
          inputs: 'select fee as x, id as y from stg where amount > 100',
        })),
      ),
      findings: [{ columns: ['amount'] }],
    },
    'an expression that the catalog states': change(
      ...[100, 1000].map((by) => ({
        raw: { from: { amount: `app/cents as SQL: cents / ${by}` } },
        more: [table('app', 'cents')],
      })),
      [{ asset: 'raw' }],
    ),
    'a model that is not deployed, a step lower': change(
      { amount: 'amount "In USD"' },
      { amount: 'amount "In EUR"', deployed: false },
      [{ severity: 'medium' }],
    ),
    'features known only by their table, at medium': change(
      ...['USD', 'EUR'].map((code) => ({ amount: `amount "In ${code}"`, inputs: 'select amount from stg' })),
      [{ severity: 'medium', remedy: expect.stringContaining('source_columns') }],
    ),
  },

  notChecked: {
    'a catalog with no baseline': { records: pipeline(), reasons: ['1 model has no baseline'] },
    'a new input': {
      ...change(
        { inputs: 'select amount as x from stg' },
        { inputs: 'select amount as x, fee as y from stg' },
      ),
      reasons: ['an input that the baseline lacks'],
    },
    'an edge with no expression': {
      ...change(...Array(2).fill({ raw: { from: { amount: 'app/cents' } }, more: [table('app', 'cents')] })),
      reasons: ['cannot be compared with the baseline'],
    },
  },
});
