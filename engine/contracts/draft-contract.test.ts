import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { approved, draftFor, schemaOf } from '@/test/contracts';
import { storeOf, table, urn } from '@/test/records';
import { catalogWithSql } from '@/test/sql';
import { caseOf } from './draft-contract';
import { planContract } from './plan';
import { ownResults } from './results';

const ORDERS = 'dbt:dw.shop.orders';
const DROP = { kind: 'drop' };
const node = (id, more = {}) => ({
  datasetProperties: { customProperties: { dbt_unique_id: id, manifest_adapter: 'snowflake', ...more } },
});
const orders = (types, id = 'model.shop.orders') => table(ORDERS, null, { ...schemaOf(types), ...node(id) });
const TYPES = { id: 'NUMBER(38,0)', total: 'NUMBER(10,2) "In USD."' };
const modelIn = (draft) => parse(draft.dbt.file.text, { version: '1.1' }).models[0];

test.each([
  ['a drop', DROP, {}, 'yes', 'yes'],
  ['a rename', { kind: 'rename', to: 'amount' }, { amount: TYPES.total }, 'yes', 'yes'],
  ['a change of case', { kind: 'rename', to: 'TOTAL' }, { TOTAL: TYPES.total }, 'no', 'no'],
  ['another family', { kind: 'retype', to: 'text' }, { total: 'text' }, 'yes', 'yes'],
  ['a narrowing', { kind: 'retype', to: 'number(10,0)' }, { total: 'number(10,0)' }, 'yes', 'maybe'],
  ['a widening', { kind: 'retype', to: 'number(20,2)' }, { total: 'number(20,2)' }, 'no', 'maybe'],
  ['another spelling', { kind: 'retype', to: 'decimal(10,2)' }, { total: 'decimal(10,2)' }, 'no', 'no'],
  ['an unknown type', { kind: 'retype', to: 'money' }, { total: 'money' }, 'maybe', 'maybe'],
  [
    'a meaning that is not written down',
    { kind: 'redefine', meaning: 'in EUR' },
    { total: TYPES.total },
    'maybe',
    'no',
  ],
  ['an addition', { kind: 'add' }, { total: TYPES.total, note: 'text' }, 'yes', 'yes'],
])(
  'on %s, a draft claims a catch exactly when the scan then makes one',
  (_, change, after, byScan, byDbt) => {
    const request = [[orders(TYPES)], ORDERS, change.kind === 'add' ? 'note' : 'total', change];
    const { scan, dbt } = draftFor(...request);
    expect([scan.catches, dbt.catches]).toEqual([byScan, byDbt]);
    const outcomeOn = (types) => ownResults(catalogWithSql([orders(types), approved(...request)]))[0].outcome;
    expect(outcomeOn(TYPES)).toBe('kept');
    expect(outcomeOn({ id: TYPES.id, ...after }) === 'broken').toBe(byScan === 'yes');
  },
);

test('a meaning of which the catalog says nothing is not pinned', () => {
  const { clauses, scan } = draftFor([orders(TYPES)], ORDERS, 'id', { kind: 'redefine', meaning: 'a hash' });
  expect(clauses.map(({ kind }) => kind)).toEqual(['column']);
  expect(scan).toEqual({ catches: 'no', reason: expect.stringContaining('Describe it first') });
});

test('the ODCS file holds what was approved before, too', () => {
  const records = [
    orders(TYPES),
    approved([orders(TYPES)], ORDERS, 'total', { kind: 'redefine', meaning: 'x' }),
  ];
  expect(parse(draftFor(records, ORDERS, 'id', DROP).odcs.text).schema[0].properties).toEqual([
    {
      name: 'total',
      logicalType: 'number',
      physicalType: 'NUMBER(10,2)',
      description: 'In USD.',
      customProperties: [{ property: 'currency', value: 'USD' }],
    },
    { name: 'id', logicalType: 'integer', physicalType: 'NUMBER(38,0)' },
  ]);
});

test("a source's contract goes on a model that would pass the change on, or else says that there is none", () => {
  const reading = (list) => [
    orders(TYPES, 'source.shop.raw.orders'),
    table('dbt:dw.shop.clean', null, {
      ...node('model.shop.clean.v2'),
      reads: [ORDERS],
      viewProperties: { viewLanguage: 'SQL', formattedViewLogic: `select ${list} from dw.shop.orders` },
    }),
  ];
  const holder = (list, column, change) => {
    const { name, versions } = modelIn(draftFor(reading(list), ORDERS, column, change));
    return [name, versions?.[0].v];
  };
  expect(holder('total', 'total', DROP)).toEqual(['clean', 2]);
  expect(holder('total::int as total', 'total', DROP)).toEqual(['stg_orders', undefined]);
  expect(holder('*', 'note', { kind: 'add' })).toEqual(['clean', 2]);
  expect(holder('id, total', 'note', { kind: 'add' })).toEqual(['stg_orders', undefined]);
  expect(draftFor(reading('id'), ORDERS, 'total', DROP).dbt.catches).toBe('no');
});

test('a type that dbt cannot take is left to fill in, and one that would round is pointed out', () => {
  const draft = draftFor(
    [orders({ a: 'VARCHAR(length=5)', b: 'int); drop table x', c: 'NUMBER', group: 'TEXT' })],
    ORDERS,
    'a',
    DROP,
  );
  expect(modelIn(draft).columns).toEqual([
    { name: 'a', data_type: 'VARCHAR(5)' },
    { name: 'b' },
    { name: 'c', data_type: 'NUMBER' },
    { name: 'GROUP', data_type: 'TEXT', quote: true },
  ]);
  expect(draft.dbt.catches).toBe('maybe');
  expect(draft.dbt.file.notes.slice(1)).toEqual([
    expect.stringContaining('data_type of b,'),
    expect.stringContaining('Give c a precision'),
  ]);
});

test.each(['{{ env_var("A") }}', 'a"b', 'a\nb: c', '\u001b[2Ja\u202e\u0085'])(
  'the name %j stays text in ODCS, and gets no dbt file',
  (name) => {
    const { odcs, dbt } = draftFor([orders({ [name]: 'TEXT', no: 'TEXT' })], ORDERS, 'note', { kind: 'add' });
    expect(parse(odcs.text, { version: '1.1' }).schema[0].properties.map((one) => one.name)).toEqual([
      name,
      'no',
    ]);
    expect(odcs.text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(dbt).toMatchObject({ catches: 'no', file: null });
  },
);

test.each([
  ['no schema', [table(ORDERS)], DROP, 'holds no schema'],
  ['a name that is taken', [orders(TYPES)], { kind: 'add' }, 'has a column total already'],
  [
    'a column that only dbt lists',
    [table(ORDERS, 'total', { sibling: 'dw.shop.orders' }), table('dw.shop.orders', 'id')],
    DROP,
    'The table lacks it',
  ],
])('none is drafted for %s', (_, records, change, message) => {
  expect(() => draftFor(records, ORDERS, 'total', change)).toThrow(message);
});

test.each([
  ['total', 'dw.shop.orders'],
  [null, ORDERS],
])('where the warehouse lists %s, the assertion goes on %s', (columns, holder) => {
  const records = [table(ORDERS, 'total', { sibling: 'dw.shop.orders' }), table('dw.shop.orders', columns)];
  const catalog = catalogWithSql(records);
  const subject = caseOf(catalog, { asset: 'orders', column: 'total', change: DROP });
  expect(planContract(catalog, subject, [], storeOf(records).entities).table.asset).toBe(urn(holder));
});
