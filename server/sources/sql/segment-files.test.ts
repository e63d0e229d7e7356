import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '@/test/scratch';
import { LIMITS, pruneSegments, SegmentFiles } from './segment-files';

const DAY_MS = 24 * 60 * 60_000;

function createFolder(limits = {}) {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const folder = join(scratch.folder, 'cache');
  const open = () => new SegmentFiles(folder, { ...LIMITS, ...limits });
  return {
    folder,
    open,
    paths: () => readdirSync(folder).map((name) => join(folder, name)),
    write(values) {
      const files = open();
      for (const [key, value] of Object.entries(values)) files.set(key, Buffer.from(value));
      files.close();
    },
    read(...keys) {
      const files = open();
      const values = keys.map((key) => files.get(key)?.toString());
      files.close();
      return values;
    },
  };
}

function age(paths, days) {
  const time = new Date(Date.now() - days * DAY_MS);
  for (const path of paths) utimesSync(path, time, time);
}

test('two writers lose nothing of each other, and the later value of a key wins', () => {
  const { open, read } = createFolder();
  const [first, second] = [open(), open()];
  first.set('a', Buffer.from('1'));
  second.set('b', Buffer.from('2'));
  first.set('both', Buffer.from('early'));
  second.set('both', Buffer.from('late'));
  first.close();
  second.close();
  expect(read('a', 'b', 'both', 'neither')).toEqual(['1', '2', 'late', undefined]);
});

test('a segment that is cut short or has any byte changed gives the right value or none', () => {
  const { write, read, paths } = createFolder();
  write({ a: 'one', b: 'two', c: 'six' });
  const [path] = paths();
  const whole = readFileSync(path);
  for (let at = 0; at < whole.length; at++) {
    for (const damaged of [
      whole.subarray(0, at),
      whole.with(at, whole[at] ^ 1),
      whole.with(at, whole[at] ^ 3),
    ]) {
      writeFileSync(path, damaged);
      const values = read('a', 'b', 'c');
      expect(values).toContain(undefined);
      for (const [index, right] of ['one', 'two', 'six'].entries())
        expect(values[index] ?? right).toBe(right);
    }
  }
});

test('a segment that another process removes after its index was read is a miss', () => {
  const { write, open, folder } = createFolder();
  write({ a: '1' });
  const files = open();
  files.get('other');
  rmSync(folder, { recursive: true });
  expect(files.get('a')).toBeUndefined();
});

test('values that are scattered over many segments are gathered in one', () => {
  const { write, read, paths } = createFolder({ sparseSegments: 2 });
  for (const key of 'abc') write({ [key]: key });
  const scattered = paths();
  read(...'abc');
  for (const path of scattered) rmSync(path);
  expect([paths().length, read(...'abc')]).toEqual([1, [...'abc']]);
});

test.each([{ smallSegments: 2 }, { totalBytes: 2500 }])(
  'beyond %o, the least recently used goes',
  (limits) => {
    const { write, read, paths } = createFolder(limits);
    const large = 'x'.repeat(1000);
    write({ a: large });
    write({ b: large });
    age(paths(), 1);
    read('a');
    write({ c: large });
    expect(read('a', 'b', 'c')).toEqual([large, undefined, large]);
  },
);

test('many small segments do not push out a large one', () => {
  const { write, read, paths } = createFolder({ smallSegments: 1, smallBytes: 500 });
  const large = 'x'.repeat(1000);
  write({ large });
  age(paths(), 1);
  for (const key of 'abc') write({ [key]: key });
  expect([paths().length, read('large')]).toEqual([2, [large]]);
});

test('whatever has lain unused for a month is dropped, and no folder is made for that', () => {
  const { write, read, paths, folder } = createFolder();
  pruneSegments(folder);
  expect(existsSync(folder)).toBe(false);
  write({ old: '1' });
  write({ used: '2' });
  mkdirSync(join(folder, 'stray'));
  age(paths(), 31);
  read('used');
  pruneSegments(folder);
  expect([paths().length, read('old', 'used')]).toEqual([1, [undefined, '2']]);
});
