import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY, parsePolicy } from '@/engine/policy/policy';
import { table } from '@/test/records';
import { brief, catalogWithSql, view } from '@/test/sql';
import { createClassifier } from './classify';
import { describeEvidence } from './evidence';

/** Reads the last table of a catalog in `db.s`. */
function classify(records, policy = DEFAULT_POLICY) {
  const catalog = catalogWithSql(records);
  const classifier = createClassifier(catalog, policy);
  const asset = catalog.byUrn.get(records.at(-1)[0].entityUrn);
  const classed = asset.columns.filter((column) => classifier.traitOf(column));
  const describeAll = (tell) =>
    Object.fromEntries(classed.map((column) => [column.name, tell(classifier.traitOf(column), column)]));
  return {
    classes: describeAll(({ family, isCoarse }) => `${isCoarse ? 'coarse ' : ''}${family}`),
    evidence: describeAll(describeEvidence),
    rooted: classed.filter((column) => classifier.isRooted(column)).map(({ name }) => name),
    identifiers: asset.columns.filter((column) => classifier.identifies(column)).map(brief),
    key: classifier.personKeyOf(asset)?.name ?? null,
  };
}

const members = table('db.s.members', 'member_id, email, dob:date, zip, gender, income:number, store_id');
const select = (sql, ...others) => classify([members, ...others, view('db.s.v', null, sql)]);

describe('a name in a table of people', () => {
  test.each([
    ['billing_zip_code', 'location'],
    ['town_city', 'location'],
    ['Country Of Residence', 'coarse location'],
    ['shipping_state', 'coarse location'],
    ['zip_prefix', 'coarse location'],
    ['dateOfBirth', 'birth-date'],
    ['age_at_admission', 'coarse birth-date'],
    ['marital_status', 'demographic'],
    ['job_title', 'occupation'],
    ['diagnosis_code_1', 'health'],
    ['device_model', 'device'],
    ['order_total', 'financial'],
    ['paid_date', 'temporal'],
    ['loan_state', undefined],
    ['job_id', undefined],
    ['warehouse_city', undefined],
    ['provider_zip', undefined],
    ['gender_flag', undefined],
    ['diagnosis_rank', undefined],
    ['diagnosis_code_type', undefined],
    ['avg_income', undefined],
    ['loan_id', undefined],
    ['start_date_missing', undefined],
    ['sales_this_month', undefined],
    ['balance_currency', undefined],
    ['updated_at', undefined],
    ['condition', undefined],
  ])('%s is %s', (name, expected) => {
    expect(classify([table('db.s.facts', ['customer_id', name])]).classes[name]).toBe(expected);
  });
});

test('context decides between health and the state of a parcel', () => {
  expect(classify([table('db.s.visits', 'patient_id, condition')]).classes).toEqual({ condition: 'health' });
  const parcels = table('db.s.order_items', 'order_id, condition');
  const orders = table('db.s.orders', 'order_id, patient_id');
  const sql = 'select patient_id, condition from db.s.orders join db.s.order_items using (order_id)';
  expect(select(sql, parcels, orders).classes).toEqual({});
});

test('a type can rule a name out', () => {
  expect(classify([table('db.s.people', 'city:boolean, handling_time:number')]).classes).toEqual({});
});

test('evidence is ranked: a term, a tag, type with name, the name', () => {
  const columns = ['city @Gender #Occupation', 'town #Occupation', 'zip', 'dob:other', 'birthday #Temporal'];
  const { classes, evidence } = classify([table('db.s.people', columns)]);
  expect([classes.city, classes.town, classes.birthday]).toEqual(['demographic', 'occupation', 'birth-date']);
  expect(evidence).toMatchObject({
    city: 'the glossary term Gender',
    town: 'the tag Occupation',
    zip: 'its name and type (string)',
    dob: 'its name',
  });
});

test('a class follows copies through renames, with its evidence', () => {
  const { classes, evidence } = select('select dob as started_on, trim(zip) as a from db.s.members');
  expect(classes).toEqual({ started_on: 'birth-date', a: 'location' });
  expect(evidence.a).toBe('the name and type (string) of zip in Snowflake members');
});

test('a part of a value is its coarser form', () => {
  const sql = 'select year(dob) as cohort, left(zip, 3) as zip, length(gender) as size from db.s.members';
  expect(select(sql).classes).toEqual({
    cohort: 'coarse birth-date',
    zip: 'coarse location',
  });
});

test('an aggregate over people ends a class, also for its copies', () => {
  const totals = view('db.s.t', null, 'select zip, gender, count(*) as c from db.s.members group by 1, 2');
  expect(classify([members, totals]).classes).toEqual({});
  expect(select('select zip, gender from db.s.t', totals).classes).toEqual({});
});

test('a row for each person is no aggregate over people', () => {
  const sql = 'select max(zip) as place, sum(income) as income from db.s.members group by member_id';
  expect(select(sql).classes).toEqual({ place: 'location', income: 'financial' });
  expect(select('select zip, count(*) over () as c from db.s.members').classes).toEqual({ zip: 'location' });
});

test("a group's mean that is joined back to people is not theirs", () => {
  const sql = `with z as (select zip, avg(year(dob)) as age from db.s.members group by zip)
    select gender, z.age from db.s.members join z using (zip)`;
  expect(select(sql).classes).toEqual({ gender: 'demographic' });
});

test("a store's city stays the store's, a region fetched by their postcode is the person's, and a constant is nothing", () => {
  const { classes, rooted } = select(
    `select gender, city, region, 'US' as country
     from db.s.members join db.s.stores using (store_id) join db.s.zip_codes using (zip)`,
    table('db.s.stores', 'store_id, city'),
    table('db.s.zip_codes', 'zip, region'),
  );
  expect(classes).toEqual({ gender: 'demographic', region: 'coarse location' });
  expect(rooted).toEqual(['gender', 'region']);
});

test('the policy can name more lookup tables', () => {
  const records = [
    members,
    table('db.s.atlas', 'city, store_id'),
    view('db.s.v', null, 'select gender, city from db.s.members join db.s.atlas using (store_id)'),
  ];
  const policy = parsePolicy({ privacy: { lookupTables: ['atlas'] } }, 'The policy');
  expect([classify(records).rooted, classify(records, policy).rooted]).toEqual([
    ['gender', 'city'],
    ['gender'],
  ]);
});

describe("a person's key", () => {
  test.each([
    ['orders', 'id, sales_manager_id, customer_id', 'customer_id'],
    ['customers', 'user_id, id', 'id'],
    ['patients', 'member_id, patient_id', 'patient_id'],
    ['signups', 'id, email', 'email'],
    ['stores', 'id, contact_id, city', null],
  ])('of %s (%s) is %s', (name, columns, key) => {
    expect(classify([table(`db.s.${name}`, columns)]).key).toBe(key);
  });

  test('survives a rename and a hash', () => {
    expect(select('select member_id as who, zip from db.s.members').key).toBe('who');
    expect(select('select md5(email) as token, zip from db.s.members').key).toBe('token');
  });
});

test("identifiers are the subject's, not those of the staff", () => {
  const claims = table('db.s.claims', 'patient_id, last_name, provider_last_name, dob');
  expect(classify([claims]).identifiers).toEqual(['claims.patient_id', 'claims.last_name']);
  const providers = table('db.s.providers', 'npi, provider_last_name');
  const sql = `select patient_id, 'Dr ' || provider_last_name as seen from db.s.visits join db.s.providers using (npi)`;
  expect(select(sql, providers, table('db.s.visits', 'patient_id, npi')).identifiers).toEqual([
    'v.patient_id',
  ]);
});
