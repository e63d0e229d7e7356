import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { approved, schemaOf } from '@/test/contracts';
import { aspects, catalogOf, feature, model, table, terms, urn } from '@/test/records';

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

describe('a source with a contract, and its copy', () => {
  const [WIDE, NARROW, TEXT] = ['NUMBER(12,2)', 'NUMBER(10,2)', 'TEXT'];
  const columns = (total) => schemaOf({ id: 'INT', ...(total && { total }) });
  const state = (source, copy) => [
    table('a', null, columns(source)),
    table('b', null, { ...columns(copy), from: copy ? { total: 'a/total' } : { id: 'a/id' } }),
  ];
  const contract = approved(state(WIDE, WIDE), 'a', 'total', { kind: 'drop' });
  const under = (...pairs) => [[WIDE, WIDE], ...pairs].map((pair) => [...state(...pair), contract]);
  const BROKEN = ['a breaks its contract: total'];

  test.each([
    [null, 'b.total was dropped'],
    [NARROW, 'b.total narrowed to NUMBER(10,2)'],
  ])(
    'a copy that follows later is one finding, and its own once the source is mended (%s)',
    (type, title) => {
      const states = under([type, WIDE], [type, type], [WIDE, type], [WIDE, type], [WIDE, WIDE]);
      expect(titlesOf(...states)).toEqual([BROKEN, BROKEN, [title], [title], []]);
    },
  );

  test('a copy that drifted first is still reported once the source has been broken and mended', () => {
    const own = ['b.total narrowed to NUMBER(10,2)'];
    expect(titlesOf(...under([WIDE, NARROW], [NARROW, NARROW], [WIDE, NARROW]))).toEqual([own, BROKEN, own]);
  });

  test('another kind of change to the copy is its own, whether or not the source is mended', () => {
    const own = 'b.total changed to TEXT';
    expect(titlesOf(...under([NARROW, WIDE], [WIDE, TEXT]))).toEqual([BROKEN, [own]]);
    expect(titlesOf(...under([NARROW, WIDE], [NARROW, TEXT]))).toEqual([BROKEN, [...BROKEN, own]]);
  });

  test('giving up the contract accepts the change, and no further one', () => {
    const broken = under([NARROW, NARROW]);
    expect(titlesOf(...broken, state(NARROW, NARROW))).toEqual([BROKEN, []]);
    expect(titlesOf(...broken, state(null, null))).toEqual([BROKEN, ['a.total was dropped']]);
  });
});

test('a rename that is put back is reported for as long as something reads the new name', () => {
  const state = (column, read) => [table('a', column), table('b', 'sum', { from: { sum: `a/${read}` } })];
  const states = [state('total', 'total'), state('amount', 'amount'), state('total', 'amount')];
  const [, ...later] = titlesOf(...states, state('total', 'amount'), state('total', 'total'));
  expect(later).toEqual([['a.amount was dropped'], ['a.amount was dropped'], []]);
});

describe('a column beneath a model', () => {
  const state = (total, more = []) => [
    table('a', null, total === null ? {} : schemaOf({ id: 'INT', ...(total && { total }) })),
    table('b', 'total', { from: { total: 'a/total' } }),
    feature('u.total', ['b']),
    model('m', ['u.total']),
    ...more,
  ];
  const stated = (unit, type = 'NUMBER(12,2)') => `${type} "The total, in ${unit}."`;

  test('takes its type back without drifting', () => {
    const [[change], after] = play(state('DATE'), state('TIMESTAMP'), state('DATE'));
    expect([change.detector, after]).toEqual(['semantic-change', []]);
  });

  test('drifts if it is narrowed to a type that it had only before a harmless widening', () => {
    const states = [stated('USD'), stated('EUR'), stated('EUR', 'NUMBER(20,2)'), stated('EUR')];
    expect(titlesOf(...states.map((total) => state(total))).at(-1)).toContain(
      'a.total narrowed to NUMBER(12,2)',
    );
  });

  test('is not measured against a type that was a fault', () => {
    const states = [stated('USD'), stated('USD', 'TEXT'), stated('EUR'), stated('USD')];
    expect(titlesOf(...states.map((total) => state(total))).slice(1)).toEqual([
      ['a.total changed its currency from USD to EUR'],
      [],
    ]);
  });

  test('nor against one that was a fault when its currency changed', () => {
    const states = [
      stated('USD'),
      stated('USD', 'TEXT'),
      stated('EUR', 'TEXT'),
      stated('EUR'),
      stated('USD'),
    ];
    expect(titlesOf(...states.map((total) => state(total))).at(-1)).toEqual([]);
  });

  test.each([
    [stated('USD'), stated('EUR'), 'a.total changed its currency from USD to EUR'],
    ['DATE', 'TIMESTAMP', 'a.total changed its type from DATE to TIMESTAMP'],
  ])('that was %s, is dropped and comes back as %s, has changed', (before, after, title) => {
    const states = [before, '', after, after, before].map((total) => state(total));
    expect(titlesOf(...states)).toEqual([['a.total was dropped'], [title], [title], []]);
  });

  const changedToEuros = (more) => {
    const [baseline, catalog] = [catalogOf(state(stated('USD'))), catalogOf(state(stated('EUR'), more))];
    const { findings } = scan({ catalog, baseline, policy: DEFAULT_POLICY });
    return findings.filter(({ detector }) => OF_CHANGES.includes(detector));
  };
  const scanAfterEuros = (records, earlier) =>
    scan({
      ...{ catalog: catalogOf(records), baseline: catalogOf(state(stated('EUR'))) },
      ...{ earlier, policy: DEFAULT_POLICY },
    });

  test('takes its unit back under a contract that the baseline lacks, as in the console', () => {
    const contract = approved(state(stated('USD')), 'a', 'total', { kind: 'redefine', meaning: 'in EUR' });
    const earlier = changedToEuros([contract]);
    expect(earlier).toMatchObject([{ detector: 'contract-violation' }]);
    const { findings } = scanAfterEuros(state(stated('USD'), [contract]), earlier);
    expect(findings.filter(({ detector }) => OF_CHANGES.includes(detector))).toEqual([]);
  });

  test.each([
    ['its unit is restored', stated('USD'), true],
    ['its description is gone', 'NUMBER(12,2)', false],
    ['it is gone', '', false],
    ['its schema is gone', null, false],
  ])('is checked again only where the catalog can tell: %s', (_, total, isChecked) => {
    const { wasChecked } = scanAfterEuros(state(total), changedToEuros());
    expect(wasChecked('semantic-change', urn('a'))).toBe(isChecked);
  });

  const termed = (...names) => {
    const editableSchemaFieldInfo = [{ fieldPath: 'total', glossaryTerms: terms(names) }];
    return state('INT', [aspects(urn('a'), { editableSchemaMetadata: { editableSchemaFieldInfo } })]);
  };
  test.each([
    ['its currency', ['USD cents', 'EUR cents', 'cents'].map((unit) => state(stated(unit)))],
    ['its term', [termed('Gross'), termed('Net'), termed()]],
    ['a type that can be compared', ['DATE', 'TIMESTAMP', 'MYSTERY'].map((type) => state(type))],
  ])('is not checked again once it has lost %s', (_, [first, changed, silent]) => {
    const [earlier] = play(first, changed);
    expect(earlier).toMatchObject([{ detector: 'semantic-change' }]);
    const input = { catalog: catalogOf(silent), baseline: catalogOf(changed), policy: DEFAULT_POLICY };
    expect(scan({ ...input, earlier }).wasChecked('semantic-change', urn('a'))).toBe(false);
  });
});
