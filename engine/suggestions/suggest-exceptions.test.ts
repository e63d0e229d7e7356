import { expect, test } from 'vitest';
import { describeSubject } from '@/engine/policy/edit-exceptions';
import { DEFAULT_POLICY, parsePolicy } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { catalogOf, chart, table, urn } from '@/test/records';
import { suggestExceptions } from './suggest-exceptions';

const owners = ['ana'];
const PII = 'pii-regression';
const nameOf = (text) => text.replace(/^Snowflake /, '');

/** Each entry is a table and its columns. A `-` before it dismisses its finding. */
function suggest(entries, { reasons = ['Test data'], more = [], ...decisions } = {}) {
  const tables = entries.map((entry) => /^(-?)(\S+) (.*)$/.exec(entry));
  const catalog = catalogOf([
    ...tables.map(([, , name, columns]) => table(name, columns, { owners })),
    table('dw.shop.prices', 'price:number', { owners }),
    ...more,
  ]);
  const { findings } = scan({ catalog, policy: DEFAULT_POLICY });
  const idOf = (name) => findings.find(({ asset, detector }) => asset === urn(name) && detector === PII).id;
  const dismissals = new Map(
    tables.filter(([, mark]) => mark).map(([, , name], at) => [idOf(name), reasons[at % reasons.length]]),
  );
  return suggestExceptions(
    { catalog },
    { policy: DEFAULT_POLICY, dismissals, approved: [], declined: new Set(), ...decisions },
  );
}
const subjectsOf = (suggestions) =>
  suggestions.flatMap(({ exceptions }) => exceptions.map(describeSubject).map(nameOf));

const PHONES = ['-dw.crm.a phone', '-dw.crm.b phone', '-dw.crm.c PHONE'];
const SANDBOX = ['-dw.play.a email', '-dw.play.b phone', '-dw.play.c ssn'];
const others = (amount) => Array.from({ length: amount }, (_, at) => `dw.play.t${at} email`);

test.each([
  ['a column, in its schema', PHONES, ['dw.crm.*.phone']],
  ['a column, in its database', ['-dw.a.a phone', '-dw.b.b phone', '-dw.c.c phone'], ['dw.*.phone']],
  [
    'two columns',
    ['a', 'b', 'c'].map((name) => `-dw.crm.${name} phone, email`),
    ['dw.crm.*.email', 'dw.crm.*.phone'],
  ],
  ["a column's ending", ['-dw.a.a home_phone', '-dw.b.b work_phone', '-dw.c.c cell_phone'], ['dw.*.*_phone']],
  ['a schema', SANDBOX, ['dw.play.*']],
  [
    'a suffix, rather than its schema',
    ['-dw.s.a_tmp email', '-dw.s.b_tmp phone', '-dw.s.c_tmp ssn'],
    ['dw.s.*_tmp'],
  ],
  ['a prefix', ['-dw.a.tmp_a email', '-dw.b.tmp_b phone', '-dw.c.tmp_c ssn'], ['dw.*.tmp_*']],
  ["a table's name", ['-dw.a.seed email', '-dw.b.seed phone', '-dw.c.seed ssn'], ['dw.*.seed']],
  ['nothing from two dismissals', [...SANDBOX.slice(1), 'dw.play.d email'], []],
  ['nothing where they share only a database', ['-dw.a.a email', '-dw.b.b phone', '-dw.c.c ssn'], []],
  ['nothing from a few among many', [...SANDBOX, ...others(10)], []],
  ['nothing for nearly the whole catalog', [...SANDBOX, ...others(2)], []],
])('suggests %s', (_, entries, expected) => {
  expect(subjectsOf(suggest(entries))).toEqual(expected);
});

test('a prefix that much of the catalog has is no cause', () => {
  const entries = ['-dw.a.int_a email', '-dw.b.int_b phone', '-dw.c.int_c ssn'];
  const plain = (stem, length) =>
    Array.from({ length }, (_, at) => table(`${stem}${at}`, 'price:number', { owners }));
  expect(suggest(entries, { more: [...plain('dw.d.int_', 20), ...plain('dw.d.fct_', 30)] })).toHaveLength(1);
  expect(suggest(entries, { more: [...plain('dw.d.int_', 30), ...plain('dw.d.fct_', 30)] })).toEqual([]);
});

test('one reason carries further than several', () => {
  const entries = [...SANDBOX, ...others(4), 'dw.shop.stock amount:number'];
  expect(suggest(entries)).toMatchObject([{ others: 4, exceptions: [{ reason: 'Test data' }] }]);
  expect(suggest(entries, { reasons: ['Ours', 'Planned', 'Legal agreed'] })).toEqual([]);
});

test('mild dismissals do not hide a severe finding', () => {
  const mild = ['date_of_birth', 'birth_date', 'dob'].map(
    (column, at) => `-dw.play.t${at} customer_id:number, ${column}`,
  );
  expect(subjectsOf(suggest(mild))).toEqual(['dw.play.*']);
  const more = [chart('Staff', ['dw.play.d/ssn'], { owners })];
  expect(suggest([...mild, 'dw.play.d ssn'], { more })).toEqual([]);
});

test('a fixed finding protects its place, also once its table has gone', () => {
  const fixed = (detector, name) => ({
    approved: [{ id: 'f', detector, places: [{ asset: urn(name), column: null }] }],
  });
  expect(suggest(SANDBOX, fixed(PII, 'dw.play.gone'))).toEqual([]);
  expect(suggest(SANDBOX, fixed(PII, 'dw.crm.gone'))).toHaveLength(1);
  expect(suggest(SANDBOX, fixed('ownership-gap', 'dw.play.a'))).toHaveLength(1);
});

test('a forced column is not overruled', () => {
  const exceptions = [
    { action: 'force', detector: PII, asset: 'dw.play.d', column: 'code', reason: 'A badge' },
  ];
  expect(suggest([...SANDBOX, 'dw.play.d code'], { policy: parsePolicy({ exceptions }, 'It') })).toEqual([]);
});

test('a fixed copy protects the column that it is made from', () => {
  const more = [
    table('dw.crm.d', 'phone #PII', { owners }),
    table('dw.mart.e', 'contact #PII', { owners, from: { contact: 'dw.crm.d/phone' } }),
  ];
  const approved = [{ id: 'f', detector: PII, places: [{ asset: urn('dw.mart.e'), column: 'contact' }] }];
  expect(subjectsOf(suggest(PHONES, { more }))).toEqual(['dw.crm.*.phone']);
  expect(subjectsOf(suggest(PHONES, { more, approved }))).not.toContain('dw.crm.*.phone');
});

test('a pattern suppresses for one detector, and never forces or widens a real name', () => {
  const catalog = catalogOf(['logs-*', 'logs-a', 'orders'].map((name) => table(name, 'email', { owners })));
  const under = (exception) => {
    const exceptions = [{ action: 'suppress', detector: PII, reason: 'Ours', ...exception }];
    const { findings, notChecked } = scan({ catalog, policy: parsePolicy({ exceptions }, 'It') });
    const problems = notChecked.filter(({ detector }) => detector === 'policy');
    return [findings.filter(({ detector }) => detector === PII).length, problems.length];
  };
  expect(under({ asset: 'LOG*' })).toEqual([1, 0]);
  expect(under({ asset: 'logs-*' })).toEqual([2, 0]);
  expect(under({ asset: 'orders', column: '*mail' })).toEqual([2, 0]);
  expect(under({ asset: '*', detector: 'ownership-gap' })).toEqual([3, 0]);
  expect(under({ asset: 'nothing*' })).toEqual([3, 1]);
  expect(under({ asset: 'log*', action: 'force' })).toEqual([3, 1]);
});
