import { expect, test } from 'vitest';
import { identifierIn } from './identifiers';

test.each([
  [
    'user.contact.email',
    'write to zoë@exämple.org today|a.b [at] example [dot] com|ann at example dot org|ａｎｎ＠ｅｘａｍｐｌｅ．ｃｏｍ',
  ],
  [
    'user.contact.phone_number',
    'call +44 20 7946 0958|(415) 555-0132 after six|415.555.0132|06.12.34.56.78|Tel. 030/1234567|電話03-1234-5678まで|415‑555‑0132',
  ],
  ['user.government_id', 'ssn 078-05-1120.|QQ 12 34 56 C|DNI 12345678Z'],
  ['user.location.precise', 'seen at 42.360082, -71.058880'],
  ['user.financial.credit_card', 'paid by 4111 1111 1111 1111'],
  ['user.financial.bank_account', 'DE89 3704 0044 0532 0130 00'],
  ['user.device.ip_address', 'from 192.0.2.17|2001:db8::8a2e:370:7334'],
  ['user.social', 'ask @some_handle|linkedin.com/in/someone'],
  ['user.contact.address', 'lives at 12 Example Park Road|Beispielstraße 5|8 rue Exemple'],
  [
    'long-number',
    'rang 4155550132|passport X1234567|MRN 482913|555-0132|رقم ٠٥٥١٢٣٤٥٦٧|on 2024-03-01, ref 88812345',
  ],
])('%s is found inside text', (kind, values) => {
  expect(values.split('|').filter((value) => identifierIn(value) !== kind)).toEqual([]);
});

test('dates, times, amounts and ordinary words are nothing', () => {
  const values = [
    ...['2024-03-01', '03-14-1980', '14.03.1980', '2024-03-01 09:30:15.123', '2024-03-01T09:30:00+01:00'],
    ...['2019-2024', '02138-1234', '$1,234,567.89', '1.234.567,89', '1 250 000 €', '51.5073509', '3 @ 4.50'],
    ...[
      'E11.9',
      'SW1A 1AA',
      'Q3 2024',
      'seen at 10:30 on 3/4/2021',
      'St. John',
      '120/80',
      'COVID-19',
      '40 to 49',
    ],
  ];
  expect(values.filter((value) => identifierIn(value))).toEqual([]);
});

test('among numbers, eight digits are an amount and ten are not', () => {
  expect(
    ['12500000', '-1,234,567', '4155550132', '0612345678'].map((value) => identifierIn(value, true)),
  ).toEqual([null, null, 'long-number', 'long-number']);
});
