import { afterAll, expect, test } from 'vitest';
import { createLoader, csvOf } from '@/test/tables';
import { PERSON_KEYS, SECRETS } from '@/test/warehouses/spellings';
import { mergePeople, mergeSecrets } from './spellings';

const loader = await createLoader();
afterAll(() => loader.close());

async function valuesAmong(spellings, merge) {
  const rows = spellings.map((text) => ['f', `"${text.replaceAll('"', '""')}"`]);
  const table = await loader.load(csvOf([['gender', 'value'], ...rows]));
  const { cardinality, blank } = await merge(await table.column(1), table.profiles[1]);
  return cardinality - (blank === undefined ? 0 : 1);
}

test.each(SECRETS)('there are %i secrets among %j, %j and the like', async (values, ...spellings) => {
  expect(await valuesAmong(spellings, mergeSecrets)).toBe(values);
});

test.each(PERSON_KEYS)('there are %i people among %j, %j and the like', async (values, ...spellings) => {
  expect(await valuesAmong(spellings, mergePeople)).toBe(values);
});
