import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { testDetector } from '@/test/detector-tester';
import { aspects, catalogOf, profiled, storeOf, table, urn } from '@/test/records';
import { exposedSamples } from './exposed-samples';
import { samplesRepair } from './repair';

const COLUMNS = 'customer_id, email, email_hash, birth_date:date, diagnosis, plan';
const customers = (fields) => table('shop.customers', COLUMNS, profiled(fields));
const samples = { sampleValues: ['a-real-value'] };

testDetector(exposedSamples, {
  quiet: {
    'a catalog with no profiles': [table('shop.customers', COLUMNS)],
    'counts alone': [customers({ email: { uniqueCount: 4, nullCount: 0, sampleValues: [], mean: '3' } })],
    'a column that is all NULL': [customers({ birth_date: { min: 'None', max: null } })],
    'keys, hashes and what is not personal': [
      customers({ customer_id: samples, email_hash: samples, plan: samples }),
    ],
    'a newer profile without the values': [
      aspects(urn('shop.customers'), profiled({ email: { nullCount: 0 } }, 2)),
      customers({ email: samples }),
    ],
    'a deleted table': [table('shop.customers', COLUMNS, { removed: true, ...profiled({ email: samples }) })],
    'a column that the policy declares not personal': {
      records: [customers({ email: samples })],
      policy: {
        exceptions: [
          {
            action: 'suppress',
            detector: 'pii-regression',
            asset: 'customers',
            column: 'email',
            reason: 'Fake',
          },
        ],
      },
    },
  },
  fires: {
    'samples of an identifier, whatever their letter case': {
      records: [customers({ EMAIL: samples, plan: samples })],
      findings: [
        {
          severity: 'high',
          title: 'DataHub shows real values of customers.email',
          proof: ['shop.customers/email'],
        },
      ],
    },
    'an identifier beside a special category': {
      records: [
        customers({
          diagnosis: { distinctValueFrequencies: [{ value: 'x', frequency: 1 }] },
          email: samples,
        }),
      ],
      findings: [{ severity: 'critical', columns: ['email', 'diagnosis'] }],
    },
    'only the extremes of a birth date': {
      records: [customers({ birth_date: { min: '1931-02-03', max: '2004-05-06' } })],
      findings: [{ severity: 'low', summary: expect.stringContaining('the extreme values of birth_date') }],
    },
    'a profile on an alias': {
      records: [
        table('dbt:shop.customers', COLUMNS, { sibling: 'shop.customers', ...profiled({ email: samples }) }),
        table('shop.customers', COLUMNS),
      ],
      findings: [{ asset: 'shop.customers', columns: ['email'] }],
    },
  },
  notChecked: {
    'a token that may not see profiles': {
      records: [table('shop.customers', COLUMNS, { datasetProfile: { isHidden: true } })],
      reasons: ['View Dataset Profile'],
    },
    'values of a column that the schema lacks': {
      records: [customers({ phone: samples })],
      reasons: ['columns that the schema lacks'],
    },
    'a malformed profile': {
      records: [
        table('shop.customers', COLUMNS),
        {
          ...aspects(urn('shop.customers'), { datasetProfile: { fieldProfiles: [samples] } })[0],
          isMalformed: true,
        },
      ],
      reasons: ['malformed record'],
    },
  },
});

test('the store keeps which kinds of value are shown, and no value', () => {
  const field = { ...samples, min: 'a', quantiles: [{ quantile: '0.5', value: 'b' }], mean: 'c' };
  expect(storeOf([customers({ email: field })]).get(urn('shop.customers')).datasetProfile).toEqual({
    timestampMillis: 1,
    fieldProfiles: [{ fieldPath: 'email', shows: ['samples', 'range'] }],
  });
});

test("the repair's patterns match only the column, and its command quotes the URN", () => {
  const [asset] = catalogOf([table("db.o'shop.customers", 'e+mail', profiled({ 'e+mail': samples }))]).assets;
  const blocks = samplesRepair(asset, asset.columns)
    .text.split('\n\n')
    .filter((block) => block.startsWith('    '));
  const pattern = new RegExp(`^${parse(blocks[0]).source.config.profile_pattern.deny[0]}`);
  const names = [
    "db.o'shop.customers.e+mail",
    "o'shop.customers.e+mail",
    "db.o'shop.customers.e+mail2",
    "db.o'shop.old_customers.e+mail",
  ];
  expect(names.map((name) => pattern.test(name))).toEqual([true, true, false, false]);
  expect(blocks[1]).toContain("db.o'\\''shop.customers,PROD)' --aspect datasetProfile");
});
