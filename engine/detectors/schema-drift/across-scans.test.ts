import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { approved, schemaOf } from '@/test/contracts';
import { catalogOf, feature, model, table } from '@/test/records';

const OF_CHANGES = ['contract-violation', 'schema-drift', 'semantic-change'];

/** The findings about changes in each state after the first, scanned in turn as the console does. */
function play(...states) {
  const catalogs = states.map((records) => catalogOf(records));
  let earlier = [];
  return catalogs.slice(1).map((catalog, at) => {
    const { findings } = scan({ catalog, baseline: catalogs[at], earlier, policy: DEFAULT_POLICY });
    earlier = JSON.parse(JSON.stringify(findings.filter(({ detector }) => OF_CHANGES.includes(detector))));
    return earlier;
  });
}
const titlesOf = (...states) => play(...states).map((findings) => findings.map(({ title }) => title).sort());

describe('a reader that loses the column in a later scan', () => {
  const state = (source, from) => [
    table('a', source),
    table('other', 'total'),
    from ? table('b', 'id, total', { from: { total: from } }) : table('b', 'id', { reads: ['a', 'other'] }),
  ];

  test('has followed, if it still named it', () => {
    const later = titlesOf(state('id, total', 'a/total'), state('id', 'a/total'), state('id'));
    expect(later).toEqual([['a.total was dropped'], ['a.total was dropped']]);
  });

  test('is a change of its own, if it had moved to another source', () => {
    const [whole, moved] = [state('id, total', 'a/total + other/total'), state('id', 'other/total')];
    const both = ['a.total was dropped', 'b.total was dropped'];
    expect(titlesOf(whole, moved, state('id'), state('id'))).toEqual([['a.total was dropped'], both, both]);
  });

  test('is not put down to a broken contract either', () => {
    const [whole, moved] = [state('id, total', 'a/total + other/total'), state('id', 'other/total')];
    const contract = approved(whole, 'a', 'total', { kind: 'drop' });
    const [, findings] = play(...[whole, moved, state('id')].map((records) => [...records, contract]));
    const { memory } = findings.find(({ detector }) => detector === 'contract-violation');
    expect(memory).toMatchObject([{ name: 'total', readers: [] }]);
  });
});

test('a column that comes back is not the new name of another', () => {
  const states = ['colour, shape', 'shape', 'colour', 'shape'].map((columns) => [table('a', columns)]);
  expect(titlesOf(...states)).toEqual([
    ['a.colour was dropped'],
    ['a.shape was dropped'],
    ['a.colour was dropped'],
  ]);
});

describe('putting a reported change back is no change of its own', () => {
  const TOTAL = 'NUMBER(12,0) "The total, in USD."';
  const state = (columns) => [
    table('a', null, schemaOf({ id: 'INT', ...columns })),
    table('b', null, {
      ...schemaOf({ total: Object.values(columns)[0] }),
      from: { total: `a/${Object.keys(columns)[0]}` },
    }),
    feature('u.total', ['b']),
    model('m', ['u.total']),
  ];
  const healthy = state({ total: TOTAL });
  const detectorsOf = (...states) => play(...states).map((found) => found.map(({ detector }) => detector));
  const RETYPES = [
    ['a narrowed type', { total: TOTAL.replace('12,0', '12,2') }],
    ['a type of another family', { total: TOTAL.replace('NUMBER(12,0)', 'TEXT') }],
  ];

  test.each([...RETYPES, ['a rename', { amount: TOTAL }]])('%s that was schema drift', (_, columns) => {
    expect(detectorsOf(healthy, state(columns), healthy)).toEqual([['schema-drift'], []]);
  });

  test.each([
    ...RETYPES,
    ['a rename', { amount: TOTAL }],
    ['a currency', { total: TOTAL.replace('USD', 'EUR') }],
  ])('%s that broke a contract', (_, columns) => {
    const contract = approved(healthy, 'a', 'total', { kind: 'redefine', meaning: 'in EUR' });
    const states = [healthy, state(columns), healthy].map((records) => [...records, contract]);
    expect(detectorsOf(...states)).toEqual([['contract-violation'], []]);
  });

  test('but another change that comes with it is', () => {
    const [[, narrowed]] = RETYPES;
    const inEuros = state({ total: TOTAL.replace('USD', 'EUR') });
    expect(detectorsOf(healthy, state(narrowed), inEuros)).toEqual([['schema-drift'], ['semantic-change']]);
  });

  test('a new name that was dropped in between stays reported', () => {
    const contract = approved(healthy, 'a', 'total', { kind: 'drop' });
    const states = [{ total: TOTAL }, { amount: TOTAL }, {}, { total: TOTAL }].map((columns) => [
      table('a', null, schemaOf({ id: 'INT', ...columns })),
      contract,
    ]);
    expect(titlesOf(...states).at(-1)).toEqual(['a.amount was dropped']);
  });

  test('a further change that a new contract allows is reported', () => {
    const [inEuros, inYen] = ['EUR', 'JPY'].map((unit) => state({ total: TOTAL.replace('USD', unit) }));
    const under = (pinned, records) => [
      ...records,
      approved(pinned, 'a', 'total', { kind: 'redefine', meaning: 'in GBP' }),
    ];
    expect(detectorsOf(under(healthy, healthy), under(healthy, inEuros), under(inYen, inYen))).toEqual([
      ['contract-violation'],
      ['semantic-change'],
    ]);
  });
});
