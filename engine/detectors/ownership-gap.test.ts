import { expect } from 'vitest';
import { testDetector } from '@/test/detector-tester';
import { aspects, chart, dashboard, flowUrn, job, ownership, table, urn, user } from '@/test/records';
import { ownershipGap } from './ownership-gap';

const owned = table('other.owned', 'id', { owners: ['ana'] });
const FEATURE = 'urn:li:mlFeature:(churn,tenure)';
const WORKBOOK = 'urn:li:container:workbook';
const soloJobs = (total) => Array.from({ length: total }, (_, at) => job(`flow${at}`, 'run'));

testDetector(ownershipGap, {
  quiet: {
    'an owner who is absent from the catalog': [owned],
    'an owner on the dbt alias alone': [
      table('dbt:db.a', 'id', { sibling: 'db.a', owners: ['ana'] }),
      table('db.a', 'id'),
    ],
    'one owner left beside a removed one': [
      aspects(user('bo'), { status: { removed: true } }),
      table('a', 'id', { owners: ['bo', 'ana'] }),
    ],
    'a job in an owned flow': [
      aspects(flowUrn('nightly'), { ownership: ownership(['ana']) }),
      job('nightly', 'load'),
    ],
    'a chart on an owned dashboard': [chart('Sales', []), dashboard('Board', ['Sales'], { owners: ['ana'] })],
    'a feature in an owned feature table': [
      aspects(FEATURE, { mlFeatureProperties: {} }),
      aspects('urn:li:mlFeatureTable:(urn:li:dataPlatform:feast,churn)', {
        mlFeatureTableProperties: { mlFeatures: [FEATURE] },
        ownership: ownership(['ana']),
      }),
    ],
    'a query inside an owned workbook': [
      aspects(WORKBOOK, { subTypes: { typeNames: ['Workbook'] }, ownership: ownership(['ana']) }),
      table('tableau:query', 'id', { container: { container: WORKBOOK } }),
    ],
    'a soft-deleted table, and one that was never ingested': [
      table('gone', 'id', { removed: true }),
      table('a', 'id', { owners: ['ana'], reads: ['never'] }),
    ],
    'an empty catalog': [],
  },

  fires: {
    'each schema once, the one that more depends on first': {
      records: [
        table('db.quiet.c', 'id'),
        table('db.sales.a', 'id'),
        table('db.sales.b', 'id'),
        table('db.marts.m', 'id', { owners: ['ana'], reads: ['db.sales.b'] }),
      ],
      findings: [
        {
          severity: 'medium',
          asset: 'db.sales.b',
          affected: ['db.sales.b', 'db.sales.a'],
          proof: ['db.sales.b > db.marts.m', 'db.sales.a'],
        },
        { severity: 'low', asset: 'db.quiet.c', affected: ['db.quiet.c'] },
      ],
    },
    'a wide reach into reports, as high': {
      policy: { ownership: { highReach: 2 } },
      records: [
        table('db.a', 'id'),
        chart('Sales', ['db.a/id']),
        dashboard('Board', ['Sales'], { owners: ['ana'] }),
      ],
      findings: [{ severity: 'high', proof: ['db.a > Sales'] }],
    },
    'owners who are all removed or suspended': {
      records: [
        aspects(user('bo'), { status: { removed: true } }),
        aspects(user('cy'), { corpUserStatus: { status: 'SUSPENDED' } }),
        table('a', 'id', { owners: ['bo', 'cy'] }),
      ],
      findings: [{ evidence: ['a: No owner is left: bo is removed and cy is suspended.'] }],
    },
    'topics and partitions together': {
      records: [
        owned,
        ...['kafka:a.b.v1', 'kafka:c.d.v1', 's3:bucket/dt=1/part', 's3:bucket/dt=2/part'].map((name) =>
          table(name, 'id'),
        ),
      ],
      findings: expect.arrayContaining([
        expect.objectContaining({ summary: 'Nobody owns a.b.v1 and c.d.v1 on Kafka.' }),
        expect.objectContaining({ title: 'No owner for 2 datasets in S3 bucket' }),
      ]),
    },
    'a schema once, though only some of its tables name their container': {
      records: [
        owned,
        table('db.s.a', 'id', { container: { container: 'urn:li:container:s' } }),
        table('db.s.b', 'id'),
      ],
      findings: [{ affected: ['db.s.a', 'db.s.b'] }],
    },
    'each flow once': {
      records: [owned, job('daily', 'a'), job('daily', 'b'), job('weekly', 'c')],
      findings: expect.arrayContaining([
        expect.objectContaining({ affected: ['a', 'b'] }),
        expect.objectContaining({ affected: ['c'] }),
      ]),
    },
    'many one-job flows together': {
      records: [owned, ...soloJobs(6)],
      findings: [{ title: 'No owner for 6 jobs in one-job Airflow flows' }],
    },
    'each dbt package once': {
      records: [
        owned,
        ...['db.staging.a', 'db.marts.b'].map((name) =>
          aspects(urn(`dbt:${name}`), {
            datasetProperties: { customProperties: { dbt_unique_id: `model.shop.${name}` } },
          }),
        ),
      ],
      findings: [{ title: 'No owner for 2 datasets in the dbt package shop' }],
    },
    'a dashboard together with its tiles': {
      records: [
        owned,
        chart('Sales', []),
        aspects('urn:li:dashboard:(looker,Board)', { container: { container: 'urn:li:container:folder' } }),
        dashboard('Board', ['Sales']),
      ],
      findings: [{ affected: ['Sales', 'Board'] }],
    },
    'a catalog with no owners at all, once': {
      records: [table('one.a', 'id'), table('two.b', 'id'), job('nightly', 'load')],
      findings: [{ title: 'No asset in this catalog has an owner', affected: ['load', 'one.a', 'two.b'] }],
    },
  },

  notChecked: {
    'an asset whose ownership record is malformed': {
      records: [
        owned,
        table('a', 'id'),
        [{ ...aspects(urn('a'), { ownership: { owners: 'ana' } })[0], isMalformed: true }],
      ],
      reasons: ['1 asset has a malformed record'],
    },
  },
});
