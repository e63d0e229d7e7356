import { expect, test } from 'vitest';
import { placeOf } from '@/engine/catalog/place';
import { aspects, catalogOf, short, table, urn } from '@/test/records';
import { columnsOf, findPlaces } from './find-places';

const catalog = catalogOf([
  table('dw.marts.mailing', ['email', 'opt_in "Whether they agreed to receive newsletters"'], {
    from: { email: 'dw.staging.people/contact' },
  }),
  table('dw.staging.people', 'contact, first_name', {
    from: { contact: 'postgres:crm.accounts/cust_email' },
  }),
  table('postgres:crm.accounts', 'cust_email, order_total, Größe, 顧客番号, tax_id #Confidential'),
  table('dw.marts.orders', 'total, eligibility, BILLINGADDRESS, E_Post', {
    from: { total: 'postgres:crm.accounts/order_total' },
  }),
  table('dw.legacy.emails', 'email', { removed: true }),
  aspects(urn('dw.marts.orders'), { datasetProperties: { description: 'One row for each purchase.' } }),
]);
const find = (text) => findPlaces(catalog, text).map(({ vertex }) => short(placeOf(vertex)));
const SOURCE = 'postgres:crm.accounts/cust_email';

test.each(['email', 'emails', 'e-mail', 'E-Mail', 'emai'])('%s finds the source, then its copy', (text) => {
  expect(find(text)).toEqual([SOURCE, 'dw.marts.mailing/email']);
});

test.each([
  ["customer's email", SOURCE],
  ['the email of a customer', SOURCE],
  ['custEmail', SOURCE],
  ['snowflake email', 'dw.marts.mailing/email'],
  ['newsletter', 'dw.marts.mailing/opt_in'],
  ['purchases', 'dw.marts.orders'],
  ['firstname', 'dw.staging.people/first_name'],
  ['address', 'dw.marts.orders/BILLINGADDRESS'],
  ['epost', 'dw.marts.orders/E_Post'],
  ['eligibil', 'dw.marts.orders/eligibility'],
  ['groesse', 'postgres:crm.accounts/Größe'],
  ['番号', 'postgres:crm.accounts/顧客番号'],
  ['confidential', 'postgres:crm.accounts/tax_id'],
  ['people', 'dw.staging.people'],
  [urn('dw.marts.orders'), 'dw.marts.orders'],
])('%s finds only %s', (text, expected) => {
  expect(find(text)).toEqual([expected]);
});

test('a name that is typed in full comes before its source', () => {
  expect(find('total')[0]).toBe('postgres:crm.accounts/order_total');
  expect(find('orders.total')[0]).toBe('dw.marts.orders/total');
  expect(find('orders')[0]).toBe('dw.marts.orders');
});

test.each(['email unicorn', '%*(', 'constructor', '__proto__'])('%s finds nothing', (text) => {
  expect(find(text)).toEqual([]);
});

test('no text lists every live asset, with the furthest-reaching first', () => {
  expect(find(' ').slice(0, 2)).toEqual(['postgres:crm.accounts', 'dw.staging.people']);
  expect(find('')).toHaveLength(4);
});

test('a table stands for its columns when it is named, but not when its description matches', () => {
  const names = (text) => [...columnsOf(findPlaces(catalog, text))].map(({ name }) => name);
  expect([names('people'), names('purchase')]).toEqual([['contact', 'first_name'], []]);
});
