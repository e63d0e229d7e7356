import { describe, expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { describeStanding } from '@/engine/reports/record/record-document';
import { recordMarkdown } from '@/engine/reports/record/record-markdown';
import { chart, dashboard, short, table } from '@/test/records';
import { catalogWithSql, view } from '@/test/sql';
import { buildRecord } from './build-record';
import { describeChange, recordChanges } from './changes';
import { groupUnrecorded } from './group-unrecorded';
import { ACTIVITY_FIELDS, describeField, describeTransfer, recordHeadline } from './wording';

const stating = (customProperties) => ({ datasetProperties: { customProperties } });
const copy = (name, source, options) =>
  table(name, 'email', { from: { email: `${source}/email` }, ...options });
const PATIENTS = table(
  'postgres:app.care.patients',
  'patient_id, email, diagnosis, bed:number',
  stating({ region: 'eu-west-1', retention_days: '3650' }),
);
const CLINIC = [
  PATIENTS,
  copy('s3:lake/patients', 'postgres:app.care.patients'),
  copy('dw.ads.list', 's3:lake/patients', {
    owners: ['urn:li:corpGroup:growth', 'ana'],
    ...stating({ region: 'us-east-1' }),
  }),
  chart('Sent', ['dw.ads.list/email']),
  dashboard('Campaigns', ['Sent'], { owners: ['urn:li:corpGroup:sales'] }),
  view(
    'postgres:app.stats.totals',
    'diagnosis, n',
    'select diagnosis, count(*) n from app.care.patients group by 1',
    { owners: ['urn:li:corpGroup:board'], ...stating({ region: 'India' }) },
  ),
];
const CARE = {
  name: 'Care',
  purpose: 'To treat',
  legalBasis: 'contract',
  retention: '2 years',
  places: [{ name: '*.care.*' }],
};

const recordOf = (records, ...activities) =>
  buildRecord(catalogWithSql(records), parsePolicy({ activities }, 'The policy'));

test('lineage fills in an activity, and totals have no recipients', () => {
  const record = recordOf(CLINIC, { ...CARE, recipients: ['A laboratory'] });
  const [activity] = record.activities;
  expect(
    Object.fromEntries(ACTIVITY_FIELDS.map((field) => [field.title, describeField(field, activity)])),
  ).toEqual({
    Purpose: 'To treat',
    'Legal basis': 'Contract, Art. 6(1)(b)',
    People: 'Patients',
    Data: "Email address; Person's ID",
    'Special categories': 'Health data',
    'Special condition': 'Not stated',
    Systems: 'Postgres (eu-west-1)',
    Recipients: 'No known team (S3); growth (Snowflake); sales (Looker); A laboratory',
    Transfers: 'From eu-west-1 to us-east-1, out of the EEA',
    Safeguards: 'Not stated',
    Retention: '2 years',
  });
  expect(activity.openPoints).toEqual([
    'It holds health data, and states no condition under Article 9 or 10.',
    'Its data leaves the EEA, for us-east-1, and no safeguard is stated.',
    'Postgres patients is kept longer than 2 years.',
    expect.stringContaining('No region is stated for 3 assets'),
  ]);
  expect(recordHeadline(record)).toBe('1 activity covers 1 of the 3 tables that hold personal data.');
  expect(record.unrecorded.map(short)).toEqual(['s3:lake/patients', 'dw.ads.list']);
});

test('a whole activity has no open points, and a typo or a gap in lineage is one', () => {
  const whole = { ...CARE, retention: 'ten years', specialCondition: 'Art. 9(2)(h)' };
  expect(recordOf([PATIENTS], whole).activities[0].openPoints).toEqual([]);
  const records = [PATIENTS, table('s3:dump', null, { reads: ['postgres:app.care.patients'] })];
  expect(
    recordOf(records, { ...whole, places: [...CARE.places, { name: '*.cure.*' }] }).activities[0].openPoints,
  ).toEqual([
    'No table with personal data was found in *.cure.*.',
    'No column lineage shows what goes into S3 dump, so recipients and transfers may be missing.',
  ]);
});

test.each([
  ['eu-west-1', 'EU', []],
  ['Germany', 'France', ['From Germany to France']],
  ['Germany', 'eu-west-2', ['From Germany to eu-west-2, out of the EEA']],
  ['us-east-1', 'Germany', ['From us-east-1 to Germany']],
])('from %s to %s', (from, to, transfers) => {
  const records = [
    table('app.care.patients', 'email', stating({ region: from })),
    copy('dw.ads.list', 'app.care.patients', stating({ region: to })),
  ];
  expect(recordOf(records, CARE).activities[0].transfers.map(describeTransfer)).toEqual(transfers);
});

test.each(['two years', 'Twenty-four months', 'a year', 'eighteen months', 'ninety days'])(
  'a retention of %s is compared',
  (retention) => {
    const [{ openPoints }] = recordOf([PATIENTS], { ...CARE, retention }).activities;
    expect(openPoints).toContain(`Postgres patients is kept longer than ${retention}.`);
  },
);

test.each(['24 months after closing', 'two hundred days', 'half a year', 'Until they leave'])(
  'a retention of %s is said not to be compared',
  (retention) => {
    const [{ openPoints }] = recordOf([PATIENTS], { ...CARE, retention, specialCondition: 'h' }).activities;
    expect(openPoints).toEqual([expect.stringContaining('was not compared')]);
  },
);

test('rows of a special category are transferred without their key too, and totals are not', () => {
  const made = (name, region, sql) => view(`postgres:app.lab.${name}`, null, sql, stating({ region }));
  const records = [
    PATIENTS,
    made('extract', 'Japan', 'select diagnosis from app.care.patients'),
    made('renamed', 'Brazil', 'select upper(diagnosis) d from app.lab.extract'),
    made('totals', 'India', 'select diagnosis, count(*) n from app.lab.extract group by 1'),
    made('beds', 'Canada', 'select bed from app.care.patients'),
  ];
  expect(recordOf(records, CARE).activities[0].transfers.map(({ to }) => to)).toEqual(['Brazil', 'Japan']);
});

test('the step that brings data to an activity abroad is its transfer too', () => {
  const [{ transfers, openPoints }] = recordOf(CLINIC, { ...CARE, places: [{ name: '*.ads.*' }] }).activities;
  expect(transfers.map(describeTransfer)).toEqual(['From eu-west-1 to us-east-1, out of the EEA']);
  expect(openPoints).toContain('Its data leaves the EEA, for us-east-1, and no safeguard is stated.');
});

test('a region that may lie in the EEA is not said to be outside it', () => {
  const copies = ['EMEA', 'India'].map((region) =>
    copy(`dw.ads.${region}`, 'postgres:app.care.patients', stating({ region })),
  );
  const [{ openPoints }] = recordOf([PATIENTS, ...copies], CARE).activities;
  expect(openPoints.filter((point) => point.includes('EEA'))).toEqual([
    'Its data leaves the EEA, for India, and no safeguard is stated.',
    'Its data may leave the EEA, for EMEA, and no safeguard is stated.',
  ]);
});

test('a table of an activity that has no schema is an open point', () => {
  const [{ openPoints }] = recordOf([PATIENTS, table('postgres:app.care.scans', null)], CARE).activities;
  expect(openPoints).toContain(
    'Postgres scans could not be fully read, so categories of data may be missing.',
  );
});

test('with no region, transfers cannot be told', () => {
  const transfersOf = (records) =>
    describeField(
      ACTIVITY_FIELDS.find(({ title }) => title === 'Transfers'),
      recordOf(records, CARE).activities[0],
    );
  expect(transfersOf([PATIENTS])).toBe('None found');
  expect(transfersOf([PATIENTS, table('s3:dump', null, { reads: ['postgres:app.care.patients'] })])).toBe(
    'Cannot be told',
  );
  expect(transfersOf([PATIENTS, copy('s3:lake/patients', 'postgres:app.care.patients')])).toBe(
    'Cannot be told',
  );
});

test('the places that are offered for tables in no activity cover them', () => {
  const places = groupUnrecorded(recordOf(CLINIC, CARE)).flatMap((group) => group.places);
  const { unrecorded, activities } = recordOf(CLINIC, CARE, { ...CARE, name: 'Rest', places });
  expect([unrecorded, activities[1].tables.map(short)]).toEqual([[], ['s3:lake/patients', 'dw.ads.list']]);
});

test('what has changed is listed, and such a copy does not pass for signed', () => {
  const before = recordOf([PATIENTS], CARE, { ...CARE, name: 'Old' });
  const record = recordOf(
    [
      PATIENTS,
      table('postgres:app.care.visits', 'patient_id, religion', stating({ region: 'eu-west-1' })),
      table('dw.hr.employees', 'email'),
    ],
    {
      ...CARE,
      legalBasis: 'consent',
      specialCondition: '',
    },
  );
  const changes = recordChanges(before, record);
  expect(changes.filter(({ field }) => field !== 'Open points').map(describeChange)).toEqual([
    'Activities: removed “Old”.',
    'Care, legal basis: added “Consent, Art. 6(1)(a)”; removed “Contract, Art. 6(1)(b)”.',
    'Care, special categories: added “Religion or belief”.',
    'Care, tables: added “Postgres app.care.visits”.',
    'Tables in no activity: added “Snowflake dw.hr.employees”.',
  ]);
  expect(recordChanges(record, record)).toEqual([]);
  const signOff = { by: 'ana', at: '2026-01-02T03:04:05Z', note: null };
  expect(describeStanding({ record, signOff, changes })).toMatch(/^This copy is not signed off/);
  expect(describeStanding({ record, signOff, changes: [] })).toBe('Signed off by ana on 2026-01-02.');
});

test('text stays text in Markdown', () => {
  const markdown = recordMarkdown({
    record: recordOf([PATIENTS], { ...CARE, name: '<b>x', purpose: 'a | b\n# c' }),
  });
  expect(markdown).toContain('## &lt;b&gt;x\n');
  expect(markdown).toContain('| Purpose | a \\| b \\# c |');
});

test.each([
  [[CARE, { ...CARE, name: 'care' }], 'Two activities have the same name'],
  [[{ ...CARE, legalBasis: 'because' }], 'Give a legal basis: consent'],
  [[{ ...CARE, retention: undefined }], 'Say how long'],
])('a faulty activity is refused: %#', (activities, message) => {
  expect(() => recordOf([], ...activities)).toThrow(message);
});

describe('an activity whose only place is an extract with no key', () => {
  const SOURCE = table(
    'postgres:app.care.patients',
    'patient_id, diagnosis, salary:number, notes, bed:number',
  );
  const made = (name, list) =>
    view(`postgres:app.lab.${name}`, null, `select ${list} from app.care.patients`);
  const activityOf = (records) =>
    recordOf([SOURCE, records], { ...CARE, places: [{ name: '*.lab.*' }] }).activities[0];

  test.each([
    ['of notes', made('extract', 'notes'), 'user.content'],
    ['that is named like a lookup table', made('ref_codes', 'upper(diagnosis) d'), 'user.health_and_medical'],
    ['that is named after things', made('hospitals', 'salary'), 'user.financial'],
    [
      'in a file',
      table('s3:x.lab.extract', 'diagnosis', { from: { diagnosis: 'postgres:app.care.patients/diagnosis' } }),
      'user.health_and_medical',
    ],
  ])('%s has the data and the people of its source', (_, records, category) => {
    expect(activityOf(records)).toMatchObject({ data: [{ category }], people: ['Patients'] });
  });

  test.each(['bed', 'length(notes) n', 'count(notes) n'])('of %s has no personal data', (list) => {
    expect(activityOf(made('extract', list)).data).toEqual([]);
  });

  test('with no column lineage is an open point', () => {
    const { openPoints } = activityOf(
      table('app.lab.extract', 'code, amount', { reads: ['postgres:app.care.patients'] }),
    );
    expect(openPoints).toContain(
      'Snowflake extract could not be fully read, so categories of data may be missing.',
    );
  });
});

test('a list of people who were picked by a special category has that category', () => {
  const list = view(
    'postgres:app.ads.list',
    null,
    "select email from app.care.patients where diagnosis = 'E11'",
  );
  const [{ data }] = recordOf([PATIENTS, list], { ...CARE, places: [{ name: '*.ads.*' }] }).activities;
  expect(data.map(({ category }) => category)).toEqual(['user.health_and_medical', 'user.contact.email']);
});

test.each([
  ['diagnosis', ['postgres:app.lab.ref_codes']],
  ['distinct diagnosis', []],
  ['bed', []],
])('an extract of %s in no activity is not checked if it may tell of somebody', (list, expected) => {
  const extract = view('postgres:app.lab.ref_codes', null, `select ${list} from app.care.patients`);
  const { notChecked } = recordOf([PATIENTS, extract], CARE);
  expect(notChecked.flatMap(({ assets }) => assets.map(short))).toEqual(expected);
});

test.each([
  ['payroll', 'Employees'],
  ['beneficiaries', 'Beneficiaries'],
  ['alumni', 'Students'],
])('the people of %s are %s', (name, people) => {
  expect(recordOf([table(`postgres:app.care.${name}`, 'email')], CARE).activities[0].people).toEqual([
    people,
  ]);
});
