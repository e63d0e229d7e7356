import fc from 'fast-check';
import { expect, test } from 'vitest';
import { factsOf, fieldUrn, parseFieldUrn } from './urn';

const DATASET = 'urn:li:dataset:(urn:li:dataPlatform:hive,db.t,PROD)';

test('a field path keeps its percent signs and regains its parentheses and commas', () => {
  expect(parseFieldUrn(`urn:li:schemaField:(${DATASET},% of 100%25 %28net%2C EUR%29)`)).toEqual({
    parent: DATASET,
    path: '% of 100%25 (net, EUR)',
  });
});

test('any field path survives the round trip', () => {
  const paths = fc.string({ minLength: 1 }).filter((path) => !/%2[89C]/.test(path));
  fc.assert(
    fc.property(
      paths,
      (path) => void expect(parseFieldUrn(fieldUrn(DATASET, path))).toEqual({ parent: DATASET, path }),
    ),
  );
});

test.each([
  [DATASET, { platform: 'hive', name: 'db.t', environment: 'PROD' }],
  [
    'urn:li:dataset:(urn:li:dataPlatform:s3,a%2C %28b%29.xls,DEV)',
    { platform: 's3', name: 'a, (b).xls', environment: 'DEV' },
  ],
  [
    'urn:li:dataJob:(urn:li:dataFlow:(airflow,dag,prod),task)',
    { platform: 'airflow', name: 'task', environment: 'PROD' },
  ],
  ['urn:li:chart:(looker,elements.2)', { platform: 'looker', name: 'elements.2', environment: null }],
])('reads %s', (urn, facts) => {
  expect(factsOf(urn)).toEqual(facts);
});
