import { describe, expect, test } from 'vitest';
import { table } from '@/test/records';
import { CUSTOMERS, planOf, source } from '@/test/subject';

describe('warnings', () => {
  const PATIENTS = source('patients', 'id*, email, phone');
  const cautionsWith = (column) =>
    planOf([PATIENTS, source('stays', `patient_id>patients.id, ${column}`)], 'patients.id').of('stays')
      .cautions;

  test.each([
    'donor',
    'donor>patients.id',
    'baby_name',
    'baby_date_of_birth',
    'spouse_email',
    'emergency_contact_phone',
  ])('%s describes somebody else', (column) => {
    expect(cautionsWith(column)).toEqual([
      expect.stringContaining(`somebody else too, in ${column.split('>')[0]}.`),
    ]);
  });

  test.each([
    'patient_name',
    'contact_email',
    'doctor_id',
    'child_count',
    'emergency_department_paid',
    'is_donor:boolean',
    'drivers_license_number',
  ])('%s describes nobody else', (column) => {
    expect(cautionsWith(column)).toEqual([]);
  });

  test('rows that are found by a phone number may stay', () => {
    const records = [CUSTOMERS, source('texts', 'phone>customers.phone, body')];
    expect(planOf(records).of('texts').cautions).toEqual([
      expect.stringContaining('stay if somebody else in customers has the same phone'),
    ]);
    expect(planOf(records, 'customers.phone').plan.cautions).toEqual([expect.stringContaining('may share')]);
  });
});

test("a phone number on an order is checked against the order's customers", () => {
  const { where } = planOf([source('orders', 'customer_id, phone')], 'orders.phone');
  expect(where('orders')).toContain('SELECT DISTINCT t1.customer_id FROM orders t1');
});

test('a database that cannot tell whether an email address is shared is named', () => {
  const list = table('dw.ads.list', 'email', { from: { email: 'postgres:db.s.customers/email' } });
  const { plan, of } = planOf([CUSTOMERS, list], 'customers.email');
  expect(of('customers').delete).toMatch(/<= 1$/);
  expect(plan.cautions).toEqual([
    expect.stringMatching(/remove nothing\. Those in Snowflake.* cannot check/),
  ]);
  expect(planOf([source('customers', 'id, email*')], 'customers.email').plan.cautions).toEqual([]);
});
