import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { aspects, profiled, table, urn } from '@/test/records';
import { readSources } from '../read-sources';
import { cutProfileValues } from './cut-profile-values';
import { exportSource } from './export-source';

const SECRET = 'planted-value';
const [profile] = aspects(
  urn('people'),
  profiled({
    prénom: { sampleValues: [`]"\\ ${SECRET}`, `\n${SECRET}`] },
    age: { max: SECRET },
    id: { nullCount: 0 },
  }),
);
const quoted = (indent) => ({
  ...profile,
  aspect: { value: JSON.stringify(profile.aspect.json, null, indent) },
});
const others = table('people', ['prénom', 'age', 'id']);
const lines = (records) => records.map((record) => JSON.stringify(record)).join('\n');

function cut(text, size = 2 ** 16) {
  const bytes = Buffer.from(text);
  const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  return buffer(cutProfileValues(Readable.from(pieces))).then(String);
}

async function read(text) {
  const file = { name: 'f', size: text.length, open: () => Readable.from([Buffer.from(text)]) };
  const { store, malformed } = await readSources([exportSource(file)]);
  return {
    entities: store.entities,
    unreadable: store.unreadable,
    where: malformed.examples.map(({ where }) => where),
  };
}

const whole = JSON.stringify(profile);
test.each([
  ['JSON Lines', lines([profile, ...others])],
  [
    'an indented array, before a malformed record',
    JSON.stringify([profile, { aspectName: 'status' }, ...others], null, 4),
  ],
  ['an aspect in a string', lines([quoted(), ...others])],
  ['an indented aspect in a string', lines([...others, quoted(2)])],
  [
    'a line that breaks off',
    `${lines(others)}\n${whole.slice(0, whole.indexOf(SECRET) + 15)}\n${lines(table('next', 'id'))}`,
  ],
  ['a list of the wrong shape', lines([...others, profile]).replace('"fieldPath":"age","max"', '"max"')],
  [
    'an object in place of the list',
    lines([
      ...others,
      ...aspects(urn('people'), { datasetProfile: { fieldProfiles: { array: [{ min: SECRET }] } } }),
    ]),
  ],
])('%s reads the same without its values, in pieces of any size', async (_, text) => {
  for (const size of [1, 7, 300, 2 ** 16]) {
    const result = await cut(text, size);
    expect(result).not.toContain(SECRET);
    expect(await read(result)).toEqual(await read(text));
  }
});

test('a file that ends within a profile loses its values too', async () => {
  expect(await cut(whole.slice(0, whole.indexOf(SECRET) + 14))).not.toContain(SECRET);
});

test('anything else passes through unchanged', async () => {
  const text = lines(table('people', 'fieldProfiles', { description: 'See "fieldProfiles": é' }));
  expect(await cut(text, 5)).toBe(text);
});
