import { Readable } from 'node:stream';
import { afterAll, expect, test } from 'vitest';
import { hashOfEntry } from '@/server/core/audit/entry-hash';
import { verifyExport } from '@/server/core/audit/verify-export';
import { lineament } from '@/test/cli';
import { createScratch } from '@/test/scratch';
import { verifyText } from './reporters/verify-text';

const scratch = createScratch();
afterAll(scratch.remove);

const rehashed = (entry) => ({ ...entry, hash: hashOfEntry(entry) });

function trailOf(summaries, catalogId = 'shop-1') {
  const trail = [];
  for (const [index, summary] of summaries.entries()) {
    trail.push(
      rehashed({
        ...{
          position: index + 1,
          id: index + 10,
          catalogId,
          at: '2026-01-31T09:00:00.000Z',
          actor: 'Lineament',
        },
        ...{ action: 'scanned', summary, reason: null, policyVersion: 0, findingId: null, approvalId: null },
        ...{ receipt: { scanId: index }, writes: null, previousHash: trail.at(-1)?.hash ?? null },
      }),
    );
  }
  return trail;
}

const TRAIL = trailOf(['a', 'b', 'c', 'd', 'e']);
const [a, b, c, d, e] = TRAIL;
/** Entry N is on line N + 1. */
const fileOf = (entries) => `[\n${entries.map((entry) => JSON.stringify(entry)).join(',\n')}\n]\n`;
const verify = (content, hash) => verifyExport(Readable.from([Buffer.from(content)]), hash);
const renumbered = (entries) => entries.map((entry, index) => ({ ...entry, position: index + 1 }));

test('the recipe of a hash never changes', () => {
  expect(a.hash).toBe('66d1dc68f1cfab63b2297c51761b48f870db6836f998fa8198676ad0e3c09332');
});

test.each([
  ['an edited entry', [a, b, { ...c, actor: 'other' }, d, e], 'changed', 3, 4],
  ['an edited receipt', [a, b, c, d, { ...e, receipt: { scanId: 9 } }], 'changed', 5, 6],
  ['an edited entry with a new hash', [a, b, rehashed({ ...c, summary: 'x' }), d, e], 'changed', 3, 4],
  ['an extra field', [a, { ...b, note: 'Approved by legal' }, c, d, e], 'changed', 2, 3],
  ['a missing field', [a, { ...b, reason: undefined }, c, d, e], 'changed', 2, 3],
  ['a first entry without hashes', [{ ...a, hash: undefined, previousHash: undefined }, b], 'changed', 1, 2],
  ['a missing entry', [a, b, d, e], 'removed', 3, 4],
  ['a missing start', [c, d, e], 'removed', 1, 2],
  ['a repeated entry', [a, b, b, c, d, e], 'added', 3, 4],
  ['a made-up entry', [a, b, { ...c, summary: 'x' }, c, d, e], 'added', 3, 4],
  ['one with a good hash', [a, b, rehashed({ ...c, summary: 'x' }), c, d, e], 'added', 3, 4],
  ['one among renumbered entries', renumbered([a, b, { ...c, summary: 'x' }, c, d, e]), 'added', 3, 4],
  ["another catalog's entry", [a, b, trailOf(['a', 'b', 'c'], 'hr-1')[2], c, d, e], 'added', 3, 4],
  ['a swap', [a, c, b, d, e], 'reordered', 2, 3],
  ['an entry moved to the end', [a, c, d, e, b], 'reordered', 2, 3],
])('names the first fault: %s', async (_, entries, kind, position, line) => {
  expect(await verify(fileOf(entries))).toMatchObject({
    verdict: 'broken',
    fault: { kind, position, line },
    last: null,
  });
});

test('a cut tail and a rewritten whole show only against a noted hash', async () => {
  for (const entries of [[a, b, c], trailOf(['a', 'x', 'c', 'd', 'e'])]) {
    expect((await verify(fileOf(entries))).verdict).toBe('intact');
    expect((await verify(fileOf(entries), d.hash)).verdict).toBe('hash-missing');
  }
  expect(await verify(fileOf(TRAIL), d.hash)).toMatchObject({ verdict: 'intact', notedPosition: 4 });
});

test('the layout of the file does not matter', async () => {
  const reversed = TRAIL.map((entry) => Object.fromEntries(Object.entries(entry).reverse()));
  const pretty = JSON.stringify(reversed, null, 2).replaceAll('\n', '\r\n');
  for (const content of [JSON.stringify(TRAIL), Buffer.from(`\ufeff${pretty}`, 'utf16le')])
    expect((await verify(content)).last).toEqual({ position: 5, at: e.at, hash: e.hash });
});

test('a fault names its line, unless the file is all one', async () => {
  const said = async (content) => verifyText(await verify(content))[0];
  expect(await said(fileOf([a, c]))).toBe(
    'The chain is broken. Entry 2 was removed. It belongs before line 3.\n',
  );
  expect(await said(JSON.stringify([a, c]))).toBe('The chain is broken. Entry 2 was removed.\n');
});

test.each([
  ['', 'is empty'],
  ['[\n]', 'holds no entries'],
  ['when,who\r\n', 'a CSV export cannot be verified'],
  ['{"urn": "x"}', 'is not an export of an audit trail'],
  [fileOf([{ id: 1, policyVersion: 0 }]), 'has no hashes'],
  [fileOf(TRAIL).slice(0, -3), 'is truncated'],
])('refuses what it cannot verify (%#)', async (content, cause) => {
  await expect(verify(content)).rejects.toThrow(cause);
});

test('the command says what it has shown and what it has not, in its words and its exit code', async () => {
  const whole = scratch.write('whole.json', fileOf(TRAIL));
  const results = await Promise.all([
    lineament(['verify', whole]),
    lineament(['verify', whole, '--hash', d.hash.toUpperCase()]),
    lineament(['verify', whole, '--hash', '0'.repeat(64)]),
    lineament(['verify', scratch.write('gap.json', fileOf([a, c]))]),
    lineament(['verify', `${whole}.gone`]),
  ]);
  expect(results).toMatchObject([
    {
      code: 0,
      stdout: expect.stringMatching(`unbroken: 5 entries of shop-1.*\n.*${e.hash}\n\n.*cut from its end`),
    },
    { code: 0, stdout: expect.stringContaining('nothing of the 1 entry after it') },
    { code: 1, stdout: expect.stringContaining('No entry has the hash') },
    { code: 1, stdout: expect.stringContaining('Entry 2 was removed') },
    { code: 2, stderr: expect.stringContaining('.gone') },
  ]);
});
