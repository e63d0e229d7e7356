import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LineamentError } from '@/engine/base/errors';
import { storeOf, table, urn } from '@/test/records';
import { readSources } from '../read-sources';
import { exportSource } from './export-source';

const RECORDS = [
  table('a', 'größe, b', { description: 'Quote " brace } bracket ] slash \\ 😀' }),
  table('b', 'id'),
].flat();
const EXPECTED = [...storeOf(RECORDS).entities];
const PRETTY = JSON.stringify(RECORDS, null, 2);
const LINES = RECORDS.map((record) => JSON.stringify(record));

function read(content, chunkSize = 64) {
  const bytes = Buffer.from(content);
  async function* open() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  return readSources([exportSource({ name: 'export.json', size: bytes.length, open })]);
}

const SPELLINGS = {
  'a pretty array': PRETTY,
  'a compact array': JSON.stringify(RECORDS),
  'a byte order mark': `\ufeff${PRETTY}`,
  CRLF: PRETTY.replaceAll('\n', '\r\n'),
  'UTF-16 LE': Buffer.from(`\ufeff${PRETTY}`, 'utf16le'),
  'UTF-16 BE': Buffer.from(`\ufeff${PRETTY}`, 'utf16le').swap16(),
  'UTF-16 with no mark': Buffer.from(PRETTY, 'utf16le'),
  'JSON Lines': LINES.join('\n'),
  'JSON Lines with CRLF and blank lines': `\r\n${LINES.join('\r\n\r\n')}\r\n`,
  'pretty objects in a row': RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n'),
  'two arrays in a row': `[${LINES[0]}]\n[${LINES.slice(1)}]`,
  gzip: gzipSync(PRETTY),
};

describe.each([1, 7, 1 << 20])('in chunks of %i bytes', (chunkSize) => {
  test.each(Object.entries(SPELLINGS))('reads %s', async (_, content) => {
    const { store, malformed } = await read(content, chunkSize);
    expect([...store.entities]).toEqual(EXPECTED);
    expect(malformed.count).toBe(0);
  });
});

test('reads Windows-1252 without mangling names', async () => {
  const { store } = await read(Buffer.from(JSON.stringify(table('a', 'größe \x80')), 'latin1'));
  expect(store.get(urn('a')).schemaMetadata.fields[0].fieldPath).toBe('größe €');
});

test.each([
  [
    'a wrong shape',
    `[\n${LINES[0]},\n{"hello": 1},\n${LINES.slice(1)}]`,
    'it is neither an MCE nor an MCP record',
  ],
  ['null', `[\n${LINES[0]},\nnull,\n${LINES.slice(1)}]`, 'it is neither an MCE nor an MCP record'],
  ['bad syntax', `[\n${LINES[0]},\n{"a": tru},\n${LINES.slice(1)}]`, 'it is not valid JSON'],
  [
    'a broken line',
    `\n${LINES[0]}\n{"entityUrn": "urn:li:data\n${LINES.slice(1).join('\n')}`,
    'it is not valid JSON',
  ],
  [
    'a line of prose',
    `\n${LINES[0]}\nWARNING: slow, retrying [1/3]\n${LINES.slice(1).join('\n')}`,
    'it is not valid JSON',
  ],
  [
    'a line that ends in a backslash',
    `\n${LINES[0]}\n{"a": "b\\\n${LINES.slice(1).join('\n')}`,
    'it is not valid JSON',
  ],
])('counts %s as one malformed record, and reads the rest', async (_, content, reason) => {
  const { store, malformed } = await read(content);
  expect([...store.entities]).toEqual(EXPECTED);
  expect(malformed).toEqual({ count: 1, examples: [{ where: 'export.json, line 3', reason }] });
});

test.each([
  ['', 'is empty'],
  [' \r\n', 'is empty'],
  ['[]', 'is empty'],
  [PRETTY.slice(0, 300), 'is truncated'],
  [PRETTY.slice(0, -1), 'is truncated'],
  [LINES.join('\n').slice(0, -5), 'is truncated'],
  [gzipSync(PRETTY).subarray(0, 100), 'is a gzip file that is truncated'],
  ['id,name\n1,a', 'is not JSON'],
  ['<html></html>', 'is not JSON: it starts with HTML'],
  ['```json\n[]', 'is not JSON: it starts with a Markdown fence'],
  ['PK\x03\x04', 'is a zip archive'],
  [`${PRETTY} oops`, 'is not valid JSON'],
  ['[{"id": 1}]', 'is not a DataHub export'],
  ['{"metadata": {"dbt_schema_version": "v12"}}', 'is a dbt artifact'],
])('refuses bad file %#, naming it and the cause', async (content, cause) => {
  await expect(read(content)).rejects.toThrow(`export.json ${cause}`);
});

test('an odd score does not cost the lineage around it', async () => {
  const entries = ['0.5', 'n/a'].map((confidenceScore) => ({ confidenceScore }));
  const { store } = await read(
    JSON.stringify(table('a', 'id', { upstreamLineage: { fineGrainedLineages: entries } })),
  );
  expect(store.get(urn('a')).upstreamLineage.fineGrainedLineages).toEqual([
    { confidenceScore: 0.5 },
    { confidenceScore: null },
  ]);
});

test('a record that is not JSON leaves its aspect marked as unreadable', async () => {
  const { store } = await read(
    JSON.stringify(table('a', 'id', { ownership: { owners: 0 } })).replace('"owners":0', '"owners":NaN'),
  );
  expect([...store.unreadable]).toEqual([[urn('a'), new Set(['ownership'])]]);
});

test('an array that is cut anywhere is refused, never read as a smaller catalog', async () => {
  const bytes = Buffer.from(PRETTY);
  for (let length = 0; length < bytes.length; length++)
    await expect(read(bytes.subarray(0, length))).rejects.toThrow(LineamentError);
});

test('damage anywhere gives a result or a clear error', async () => {
  const damage = fc.tuple(
    fc.nat(PRETTY.length),
    fc.nat(20),
    fc.string({ unit: fc.constantFrom(...'{}[]",:\\\n0a') }),
  );
  await fc.assert(
    fc.asyncProperty(damage, async ([at, cut, inserted]) => {
      const outcome = await read(PRETTY.slice(0, at) + inserted + PRETTY.slice(at + cut)).catch(
        (error) => error,
      );
      expect(outcome instanceof LineamentError || 'store' in outcome).toBe(true);
    }),
    { numRuns: 500 },
  );
});
