import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { testDetector } from '@/test/detector-tester';
import { chart, property, table } from '@/test/records';
import { catalogWithSql, view } from '@/test/sql';
import { retentionConflict } from './retention-conflict';

const kept = (days, more) => ({ datasetProperties: { customProperties: { retention_days: days, ...more } } });
const source = (options = kept(30)) =>
  table('db.raw.patients', 'patient_id, email, diagnosis, plan', options);
const copy = (what, options, rest = '') =>
  view('db.core.copy', null, `select ${what} from db.raw.patients ${rest}`, options);

testDetector(retentionConflict, {
  quiet: {
    'a copy that is kept as long': [source(), copy('email', kept(30))],
    'a month against 30 days': [source(), copy('email', property('retention', '1 month'))],
    'a source that is kept for good': [source(property('retention', 'Indefinite')), copy('email', kept(999))],
    'a view': [source(), copy('email', kept(999, { materialization: 'view' }))],
    'an aggregate': [source(), copy('diagnosis, count(*) as n', kept(999), 'group by 1')],
    'a key and what is not personal': [source(), copy('patient_id, plan', kept(999))],
    'a chart': [source(), chart('Cases', ['db.raw.patients/email'])],
    "Snowflake's time travel": [
      source({ datasetProperties: { customProperties: { RETENTION_TIME: '1' } } }),
      copy('email', kept(999)),
    ],
  },

  fires: {
    'a copy that outlives its source': {
      records: [source(), copy('email as contact', kept(3650))],
      findings: [
        {
          severity: 'medium',
          asset: 'db.core.copy',
          columns: ['contact'],
          title: 'copy keeps personal data for 3650 days, and its source for 30 days',
          proof: ['db.raw.patients/email > db.core.copy/contact'],
        },
      ],
    },
    'health data behind a view, once for all its copies': {
      records: [
        source(),
        copy('email, diagnosis', kept(undefined, { materialization: 'view' })),
        view('db.marts.a', null, 'select * from db.core.copy', property('retention', 'forever')),
        view('db.marts.b', null, 'select email from db.marts.a', kept(90)),
      ],
      findings: [
        {
          severity: 'high',
          asset: 'db.marts.a',
          affected: ['db.marts.a/diagnosis', 'db.marts.a/email', 'db.marts.b/email'],
        },
      ],
    },
    'a list of people who are picked by their diagnosis': {
      records: [source(), copy('patient_id', kept(90), "where diagnosis = 'E11'")],
      findings: [{ severity: 'high', proof: ['db.raw.patients/diagnosis > db.core.copy'] }],
    },
    "retentions from the policy's map": {
      records: [source({}), copy('md5(email) as token')],
      policy: {
        places: {
          declared: [
            { where: [{ name: 'raw.*' }], retention: '1 year' },
            { where: [{ platform: 'snowflake' }], retention: '7 years' },
          ],
        },
      },
      findings: [
        { evidence: expect.arrayContaining(['db.core.copy: It is kept for 7 years, by the policy.']) },
      ],
    },
  },

  notChecked: {
    'a copy that states none': { records: [source(), copy('email')], reasons: ['1 asset that may copy'] },
    'a source that states none': {
      records: [source({}), copy('email', kept(90))],
      reasons: ['1 table from which personal data is copied'],
    },
    'a longer-lived table with no column lineage': {
      records: [source(), table('db.core.copy', 'a, b', { reads: ['db.raw.patients'], ...kept(90) })],
      reasons: ['lineage does not say whether that data is copied'],
    },
  },
});

test('a catalog that states no retention hears nothing of it', () => {
  const catalog = catalogWithSql([source({}), copy('email'), view('db.core.bad', 'a', 'select from from')]);
  expect(scan({ catalog, policy: DEFAULT_POLICY, detectors: [retentionConflict] }).notChecked).toEqual([]);
});
