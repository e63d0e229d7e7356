import { describe, expect, test } from 'vitest';
import { CATEGORIES } from '@/engine/policy/categories';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { catalogOf, table } from '@/test/records';
import { affirmationIn } from './description-reader';
import { LabelReader } from './label-reader';
import { NameReader } from './names/name-reader';

const names = new NameReader(DEFAULT_POLICY.pii);

/** Whether the first column is personal by its name. */
function isPersonal(tableName, columns) {
  const [reading] = names.readAll(catalogOf([table(tableName, columns)]).assets[0]);
  return reading?.verdict === 'fits' && CATEGORIES[reading.category].harm !== undefined;
}

describe('a name', () => {
  test.each([
    ['t', 'email'],
    ...[
      'FIRST_NM',
      'PHONE_NBR',
      'ssn_number',
      'ZIP_CD',
      'GENDER_CD',
      'bank_account_no',
      'driving_licence_no',
      'passport_id',
    ].map((name) => ['employees', name]),
    ...['name_first', 'email_personal', 'phone_e164', 'phone_numbers', 'account_holder_name', 'card_pan'].map(
      (name) => ['accounts', name],
    ),
    ['job_applications', 'email'],
    ['job_applications', 'full_name, email'],
    ['user_devices', 'imei, user_id'],
    ['drivers', 'gender'],
    ['user_accounts', 'name'],
    ['payroll', 'salary'],
    ['customer_addresses', 'postcode'],
    ['encounters', 'cpt_code, pat_id'],
    ['t', 'CUST_EMAIL'],
    ['t', 'emailAddress'],
    ['t', 'E-Mail'],
    ['t', 'email_2'],
    ['t', 'phone_number:number'],
    ['t', 'FIRSTNAME'],
    ['t', 'customerSSN'],
    ['t', 'Customer Name'],
    ['t', 'Phone (Contacts)'],
    ['t', 'customer.name'],
    ['t', 'shipping_address_line1'],
    ['dim_customer_v2', 'name'],
    ['addresses', 'address2'],
    ['stores', 'manager_email'],
    ['orders', 'zipcode:number, customer_id'],
    ['survey', 'gender, last_name'],
    ['sessions', 'ip_address, user_id'],
    ['visits', 'diagnosis_code_1, member_id'],
    ['encounters', 'primary_icd_10_code, patient_key'],
  ])('is personal in %s: %s', (tableName, columns) => {
    expect(isPersonal(tableName, columns)).toBe(true);
  });

  test.each([
    ['customers', 'email_verified'],
    ['customers', 'do_not_email'],
    ['contacts', 'website_address'],
    ['calls_by_channel', 'phone:number'],
    ['store_locations', 'phone'],
    ['store_addresses', 'street'],
    ['currencies', 'full_name'],
    ['product_catalog', 'gender, family_name'],
    ['oauth_clients', 'client_name'],
    ['daily_active_users', 'gender'],
    ['customers', 'has_email'],
    ['customers', 'Opened Email'],
    ['customers', 'Id (Activity - Click Email)'],
    ['customers', 'email:number'],
    ['customers', 'email:boolean'],
    ['customers', 'emails:number'],
    ['customers', 'number_of_emails'],
    ['customers', 'total_email'],
    ['customers', 'last_email:date'],
    ['customers', 'email_domain'],
    ['customers', 'product_name'],
    ['customers', 'customer_segment_name'],
    ['customers', 'company_name'],
    ['customers', 'support_email'],
    ['customers', 'wallet_address'],
    ['customers', 'page_views'],
    ['customers', 'address_id'],
    ['customers', 'customer_id'],
    ['customers', 'city'],
    ['orders', 'name, customer_id'],
    ['orders', 'store_zip, customer_id'],
    ['customers_by_zip', 'zip, customer_count:number'],
    ['totals', 'customer_gender, total:number'],
    ['sys_user_group', 'email'],
    ['repositories', 'full_name'],
    ['hospitals', 'address, name'],
    ['cmdb_ci', 'ip_address, name'],
    ['results', 'race, user_id'],
    ['order_items', 'condition, patient_id'],
  ])('is not personal in %s: %s', (tableName, columns) => {
    expect(isPersonal(tableName, columns)).toBe(false);
  });
});

test.each([
  ['PII', 'personal'],
  ['PII_Data', 'personal'],
  ['containsPII', 'personal'],
  ['db.schema.security:pii', 'personal'],
  ['Personally Identifiable Information', 'personal'],
  ['Email Address', 'personal'],
  ['Non-PII', 'not-personal'],
  ['NonPII', 'not-personal'],
  ['NONPII', 'not-personal'],
  ['not_pii', 'not-personal'],
  ['pii:false', 'not-personal'],
  ['PII-free', 'not-personal'],
  ['Sensitive', 'classified'],
  ['Name', 'classified'],
  ['Potential PII', null],
  ['Philosophy', null],
  ['Personal Loans', null],
  ['gdpr_exempt', 'not-personal'],
  ['Finance', null],
  ['terminology:/terminology/conditions-and-procedures/icd-10-cm', null],
  ['docs:https://wiki.example.com/pii-policy', null],
  ['label:Birth Date', null],
  ['source_column:email_address', null],
  ['label:PII', 'personal'],
  ['semantic_category:email_address', 'personal'],
  ['Privacy/PII/Contact', 'personal'],
])('the label %s means %s', (name, meaning) => {
  const labels = new LabelReader(DEFAULT_POLICY.pii, names);
  expect(labels.meaningOf({ urn: name, kind: 'tag', name, broader: [] })).toBe(meaning);
});

test.each([
  ['Contains PII.', true],
  ['The table does contain some personally identifiable information (PII) data, such as names.', true],
  ['Holds personal data and must not be exported.', true],
  ['Not for finance. This includes PII.', true],
  ['PII', true],
  ['Contains PII (do not share)', true],
  ['Stores PII of customers who have not opted out', true],
  ['Customer PII table', true],
  ['Access is restricted by the PII policy.', false],
  ['Contains zero PII', false],
  ['For columns with PII see the secure schema.', false],
  ['This table does not contain PII.', false],
  ["It doesn't directly contain any personally identifiable information (PII).", false],
  ['Contains no PII', false],
  ['PII is removed upstream.', false],
  ['A view with PII masked.', false],
  ['It may contain PII.', false],
  ['Contains PII: no', false],
  ['#### Potential PII Columns', false],
  ['See the PII policy.', false],
])('the description "%s" affirms personal data: %s', (description, affirms) => {
  expect(affirmationIn(description) !== null).toBe(affirms);
});
