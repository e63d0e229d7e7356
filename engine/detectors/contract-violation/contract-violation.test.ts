import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import {
  approved,
  ingestedDbtContract,
  projectContract,
  schemaAssertion,
  schemaOf,
  THEIR_ASSERTION,
} from '@/test/contracts';
import { testDetector } from '@/test/detector-tester';
import { aspects, catalogOf, chart, short, table, terms, urn } from '@/test/records';
import { view } from '@/test/sql';
import { contractViolation } from './contract-violation';

const ORDERS = 'dw.shop.orders';
const MODEL = `dbt:${ORDERS}`;
const TOTAL = 'NUMBER(10,2) "The total, in USD."';
const orders = (types, name = ORDERS, more = {}) => table(name, null, { ...schemaOf(types), ...more });
const before = orders({ id: 'NUMBER(38,0)', total: TOTAL });
const withTotal = (total, more) => orders({ id: 'NUMBER(38,0)', total }, ORDERS, more);
const withoutTotal = orders({ id: 'NUMBER(38,0)' });
const readers = [
  table('dw.shop.sales', 'revenue:number', { from: { revenue: `${ORDERS}/total` } }),
  chart('Revenue', ['dw.shop.sales/revenue']),
];
const REDEFINE = { kind: 'redefine', meaning: 'in EUR' };
const kept = approved([before], ORDERS, 'total', { kind: 'drop' });
const pinned = approved([before], ORDERS, 'total', REDEFINE);
const closed = approved([before], ORDERS, 'note', { kind: 'add' });

const net = (sql) => [before, view('dw.shop.net', 'net:number', `select ${sql} as net from ${ORDERS} o`)];
const computed = approved(net('total * (1 - 0.2)'), 'dw.shop.net', 'net', REDEFINE);
const stated = (operation) => [
  before,
  table('dw.shop.net', 'net:number', { from: { net: `${ORDERS}/total as ${operation}` } }),
];
const statedPin = approved(stated('SQL: "o"."total" / 100'), 'dw.shop.net', 'net', REDEFINE);
const termed = (name) =>
  withTotal(TOTAL, {
    editableSchemaMetadata: { editableSchemaFieldInfo: [{ fieldPath: 'total', glossaryTerms: terms(name) }] },
  });
const termPin = approved([termed(['Gross'])], ORDERS, 'total', REDEFINE);

testDetector(contractViolation, {
  quiet: {
    'a catalog with no contract': [before],
    'a contract that is kept': [before, pinned],
    'another spelling of the type': [withTotal('DECIMAL(10, 2)'), kept],
    'a wider type': [withTotal('NUMBER(20,4)'), kept],
    'another letter case': [orders({ ID: 'NUMBER(38,0)', TOTAL }), closed],
    'a change to a column that is not promised': [orders({ total: TOTAL, note: 'TEXT' }), kept],
    'a description that only its punctuation tells apart': [
      withTotal('NUMBER(10,2) "the **total**  in USD"'),
      pinned,
    ],
    'another spelling of the expression': [...net('(1 - 0.2) * o.TOTAL'), computed],
    'another alias in an expression that the catalog states': [...stated('SQL: orders.TOTAL/100'), statedPin],
    'one more term': [termed(['Gross', 'Audited']), termPin],
    'a deleted assertion': [
      withoutTotal,
      schemaAssertion(ORDERS, { total: 'NUMBER' }),
      aspects(THEIR_ASSERTION, { status: { removed: true } }),
    ],
    'a data contract that is only proposed': [
      withoutTotal,
      schemaAssertion(ORDERS, { total: 'NUMBER' }),
      aspects('urn:li:dataContract:a', {
        dataContractProperties: { entity: urn(ORDERS), schema: [{ assertion: THEIR_ASSERTION }] },
        dataContractStatus: { state: 'PENDING' },
      }),
    ],
    'a missing column where a subset is allowed': [
      withoutTotal,
      schemaAssertion(ORDERS, { id: 'int', total: 'int' }, 'SUBSET'),
    ],
    'logical types, as a contract tool writes them': [
      orders({
        id: 'UUID',
        name: 'VARCHAR(20)',
        total: 'FLOAT',
        units: 'NUMBER(9,0)',
        at: 'TIMESTAMP_NTZ(3)',
      }),
      schemaAssertion(
        ORDERS,
        { id: 'string', name: 'string', total: 'number', units: 'integer', at: 'timestamp' },
        'EXACT_MATCH',
      ),
    ],
    'dbt types to which the warehouse has given a size': [
      orders({ name: 'character varying(256)', total: 'numeric(18,0)' }, `redshift:${ORDERS}`),
      ingestedDbtContract(`redshift:${ORDERS}`, 'name: text\n"total": numeric'),
    ],
    'a struct that dbt declares over several lines, or by its fields': [
      orders({ a: 'RECORD', 'a.x': 'INT64', b: 'RECORD', 'b.y': 'STRING' }, `bigquery:${ORDERS}`),
      ingestedDbtContract(`bigquery:${ORDERS}`, 'a: array<struct<\n  x: int64\n>>\nb.y: string'),
    ],
    "DataHub's older copy of a project's contract": [
      orders({ id: 'int' }, MODEL),
      ingestedDbtContract(MODEL, 'id: int\ntotal: int'),
      projectContract(MODEL, { id: 'int' }),
    ],
    'a column that the policy excepts': {
      records: [withoutTotal, kept],
      policy: {
        exceptions: [
          {
            action: 'suppress',
            detector: 'contract-violation',
            asset: urn(ORDERS),
            column: 'total',
            reason: 'Agreed',
          },
        ],
      },
    },
  },

  fires: {
    'a dropped column, with no baseline': {
      records: [withoutTotal, ...readers, kept],
      findings: [
        {
          severity: 'critical',
          summary:
            'Snowflake orders breaks its Lineament contract: total is missing. Snowflake sales reads it. It reaches 1 report or model.',
          asset: ORDERS,
          columns: ['total'],
          affected: ['dw.shop.sales/revenue', 'Revenue'],
          proof: [`${ORDERS} > dw.shop.sales`, 'dw.shop.sales/revenue > Revenue'],
        },
      ],
    },
    'a dropped column that its reader has lost too': {
      records: [withoutTotal, table('dw.shop.sales', 'id', { reads: [ORDERS] }), readers[1], kept],
      baseline: [before, ...readers],
      findings: [{ affected: ['Revenue'] }],
    },
    'a rename, once, where no column may be added': {
      records: [orders({ id: 'NUMBER(38,0)', amount: TOTAL }), closed],
      baseline: [before],
      findings: [
        { columns: ['total', 'amount'], summary: expect.stringContaining('seems to be called amount') },
      ],
    },
    'a narrower type': {
      records: [withTotal('NUMBER(10,0)'), ...readers, kept],
      findings: [
        {
          severity: 'high',
          summary: expect.stringContaining('total is NUMBER(10,0), not NUMBER(10,2), so fractions are lost'),
          proof: [`${ORDERS}/total > dw.shop.sales/revenue > Revenue`],
        },
      ],
    },
    'a new column': {
      records: [orders({ id: 'NUMBER(38,0)', total: TOTAL, note: 'TEXT' }), closed],
      findings: [{ severity: 'medium', columns: ['note'], proof: [`${ORDERS}/note`] }],
    },
    'another currency': {
      records: [withTotal('NUMBER(10,2) "The total, in EUR."'), ...readers, pinned],
      findings: [{ severity: 'high', summary: expect.stringContaining('changed its unit from USD to EUR') }],
    },
    'other words, as low': {
      records: [withTotal('NUMBER(10,2) "The total before tax, in USD."'), ...readers, pinned],
      findings: [{ severity: 'low', summary: expect.stringContaining('is described as') }],
    },
    'another expression': {
      records: [...net('total * (1 - 0.25)'), computed],
      findings: [{ asset: 'dw.shop.net', summary: expect.stringContaining('0.25') }],
    },
    'another expression that the catalog states': {
      records: [...stated('SQL: "o"."total" / 1000'), statedPin],
      findings: [{ columns: ['net'] }],
    },
    'a lost term': {
      records: [termed(['Net']), termPin],
      findings: [{ summary: expect.stringContaining('lost the term Gross') }],
    },
    "somebody else's assertion, which is exact unless it says otherwise": {
      records: [before, schemaAssertion(ORDERS, { id: 'string' }, null)],
      findings: [{ columns: ['id', 'total'], summary: expect.stringContaining('DataHub schema assertion') }],
    },
    'a dbt contract whose table has dropped a column that dbt still lists': {
      records: [
        withoutTotal,
        orders({ id: 'int', total: TOTAL }, MODEL, { sibling: ORDERS }),
        ingestedDbtContract(MODEL, 'id: int\ntotal: numeric(10,2)'),
      ],
      findings: [{ asset: ORDERS, columns: ['total'], summary: expect.stringContaining('its dbt contract') }],
    },
    "a project's model that was built with another type": {
      records: [orders({ id: 'VARCHAR' }, MODEL), projectContract(MODEL, { id: 'bigint' })],
      findings: [{ columns: ['id'] }],
    },
    'two contracts that make the same promise, once': {
      records: [withoutTotal, kept, schemaAssertion(ORDERS, { total: 'NUMBER' })],
      findings: [{ evidence: [`${ORDERS}: Against its Lineament contract, total is missing.`] }],
    },
  },

  notChecked: {
    'a table with no schema': { records: [table(ORDERS), kept], reasons: ['no schema from the warehouse'] },
    'a table of which only dbt lists columns': {
      records: [table(ORDERS), orders({ id: 'int' }, MODEL, { sibling: ORDERS }), kept],
      reasons: ['no schema from the warehouse'],
    },
    'a type that cannot be read': { records: [withTotal('MONEY'), kept], reasons: ['cannot be compared'] },
    'a description that is gone': {
      records: [withTotal('NUMBER(10,2)'), pinned],
      reasons: ['no longer gives'],
    },
    'an expression whose SQL is gone': {
      records: [...stated('SQL: total * 0.8'), computed],
      reasons: ['no longer gives'],
    },
    'a field of a struct that is not listed': {
      records: [orders({ a: 'STRUCT' }), schemaAssertion(ORDERS, { 'a.x': 'int' })],
      reasons: ['nested field'],
    },
    'a project that is ahead of the warehouse': {
      records: [
        withoutTotal,
        table(MODEL, null, { sibling: ORDERS }),
        projectContract(MODEL, { id: 'int', total: 'int' }),
      ],
      reasons: ['may not have been built'],
    },
  },
});

test.each([
  ['drop', withoutTotal],
  ['retype', withTotal('TEXT')],
])('a %s under contract is one finding, and schema drift without the contract', (_, after) => {
  const found = (...contract) =>
    scan({
      catalog: catalogOf([after, ...readers, ...contract]),
      baseline: catalogOf([before, ...readers]),
      policy: DEFAULT_POLICY,
    })
      .findings.filter(({ detector }) => detector !== 'ownership-gap')
      .map(({ detector, affected }) => [detector, affected.map(short)]);
  expect(found(kept)).toEqual([['contract-violation', ['dw.shop.sales/revenue', 'Revenue']]]);
  expect(found()).toEqual([['schema-drift', ['dw.shop.sales/revenue', 'Revenue']]]);
});

test('a new currency beneath a model is one finding, and a semantic change without the contract', () => {
  const feature = 'urn:li:mlFeature:(orders,total)';
  const model = [
    aspects(feature, { mlFeatureProperties: { sources: [urn(ORDERS)] } }),
    aspects('urn:li:mlModel:(urn:li:dataPlatform:mlflow,churn,PROD)', {
      mlModelProperties: { mlFeatures: [feature] },
    }),
  ];
  const found = (...contract) =>
    scan({
      catalog: catalogOf([withTotal('NUMBER(10,2) "The total, in EUR."'), ...model, ...contract]),
      ...{ baseline: catalogOf([before, ...model]), policy: DEFAULT_POLICY },
    })
      .findings.map(({ detector }) => detector)
      .filter((detector) => detector !== 'ownership-gap');
  expect([found(pinned), found(kept)]).toEqual([['contract-violation'], ['semantic-change']]);
});

test('a doubt keeps an earlier finding open only if it is about the same column', () => {
  const wasChecked = (column) =>
    scan({
      ...{ catalog: catalogOf([withTotal('MONEY'), closed]), policy: DEFAULT_POLICY },
      earlier: [{ detector: 'contract-violation', asset: urn(ORDERS), columns: [column] }],
    }).wasChecked('contract-violation', urn(ORDERS));
  expect([wasChecked('total'), wasChecked('note')]).toEqual([false, true]);
});
