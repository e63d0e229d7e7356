import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { suggestSelection } from '../selection';
import { findColumn } from './names';
import { profileColumns } from './profile';

function profilesOf(columns, policy = DEFAULT_POLICY.pii) {
  const values = Object.values(columns);
  const sample = values[0].map((_, row) => values.map((cells) => cells[row]));
  return profileColumns({ headers: Object.keys(columns), sample }, policy);
}

test.each([
  ['location', 'ZIP|Post Code|home_city|native-country|lat'],
  ['birth-date', 'DOB|date_of_birth|birthYear|age_band|Age at admission'],
  ['demographic', 'Sex|marital-status|ethnic_group|num_children'],
  ['occupation', 'job title|workclass|employer_name'],
  ['health', 'primary_diagnosis|ICD10|medications|blood type'],
  ['financial', 'annual_income|salary-class|credit_score'],
  ['device', 'user_agent|device_model|OS'],
  ['temporal', 'order_date|created_at|diagnosis_date|visit_time'],
  [undefined, 'message|page|percentage|stage|condition|weight|warehouse_city|avg_age|notes|id'],
])('%s is the family of %s', (family, names) => {
  for (const name of names.split('|'))
    expect(profilesOf({ [name]: [''] })[0].family ?? undefined, name).toBe(family);
});

test('context decides whether a condition is health', () => {
  expect(profilesOf({ condition: ['x'], patient_id: ['1'] })[0].family).toBe('health');
});

test.each([
  [['02138', '10001', '94110'], 'location', 'postcode'],
  [['SW1A 1AA', 'M1 1AE', 'LS2 9JT'], 'location', 'postcode'],
  [['1950-01-02', '1999-05-06', '1971-02-03'], 'birth-date', 'date'],
  [['14/03/2024', '15/03/2024', '01/04/2024'], 'temporal', 'date'],
  [['F', 'M', 'F'], 'demographic', 'category'],
  [['E11.9', 'J45.20', 'I10'], 'health', 'category'],
  [['12000', '48000', '51000'], null, 'number'],
  [['1,5', '1,5', '1,5', '2.25', '3.25'], null, 'number'],
  [['red', 'green', 'red'], null, 'category'],
])('%j speak for themselves', (values, family, form) => {
  expect(profilesOf({ x: values })[0]).toMatchObject({ family, form, identifier: null });
});

test.each([
  ['Name', ['Ann', 'Bo'], "a person's name"],
  ['last_name', ['Lee', 'Lee'], "a person's name"],
  ['Phone', ['5550100', '5550101'], 'a phone number'],
  ['customer_id', ['1', '1'], "a person's key"],
  ['MRN', ['1', '2'], 'a medical record number'],
  ['id', ['1', '2'], 'a key that is different in each row'],
  ['comment', ['fine', 'write to ann@example.com'], 'an email address'],
  ['x', ['000-12-3456', '000-12-3457'], 'a government ID'],
  ['x', ['4111 1111 1111 1111', '5555555555554444'], 'a card number'],
  ['x', ['192.0.2.1', '2001:db8:0:0:0:0:0:1'], 'an IP address'],
  ['product_name', ['Tea', 'Jam'], null],
  ['product_id', ['1', '1'], null],
  ['email', ['yes', 'no'], null],
  ['birth_date', ['1980-01-02', '1981-03-04'], null],
])('%s with %j holds %s', (name, values, identifier) => {
  expect(profilesOf({ [name]: values })[0].identifier).toBe(identifier);
});

test('the policy adds identifiers', () => {
  const policy = { ...DEFAULT_POLICY.pii, columnNames: ['badge'] };
  expect(profilesOf({ badge: ['a', 'a'] }, policy)[0].identifier).toBe('personal data by your policy');
});

test('a diagnosis is suggested as the secret', () => {
  const profiles = profilesOf({
    patient_id: ['1', '1'],
    zip: ['1', '1'],
    condition: ['flu', 'flu'],
    note: ['', ''],
  });
  expect(suggestSelection(profiles, 0)).toEqual({ quasiIdentifiers: [1], sensitive: 2, person: 0 });
});

test.each([
  [['Patient ID', 'Physician ID'], ['Patient ID']],
  [['Manager ID', 'Employee No.'], ['Employee No.']],
  [['Email', 'Manager ID'], []],
  [['Teacher ID', 'Teacher Name'], ['Teacher ID']],
  [['Order #', 'Member #'], ['Member #']],
])('among %j, the keys that say whose row it is are %j', (headers, keys) => {
  const profiles = profilesOf(Object.fromEntries(headers.map((header) => [header, ['a', 'b']])));
  expect(profiles.flatMap(({ name, isPersonKey }) => (isPersonKey ? name : []))).toEqual(keys);
});

test('a column is found in any spelling, unless two answer to it', () => {
  const source = { name: 'a.csv', headerLine: 3, headers: ['Birth Date', 'zip', 'ZIP', 'sex', 'sex', ''] };
  const names = ['birth_date', 'ZIP', 'sex (column 5)', 'Column 6'];
  expect(names.map((name) => findColumn(source, name))).toEqual([0, 2, 4, 5]);
  expect(() => findColumn(source, 'sex')).toThrow(/line 3 .* Say "sex \(column 4\)" or "sex \(column 5\)"/);
  expect(() => findColumn(source, 'age')).toThrow('no column called "age". It has Birth Date');
});

test('a first line that may be a row is not repeated when a column is missing', () => {
  const source = { name: 'a.csv', headerLine: 1, headers: ['Alice', 'Paris', 'flu'] };
  expect(() => findColumn(source, 'age')).toThrow('is a header and not a row');
  expect(() => findColumn(source, 'age')).not.toThrow('Alice');
});
