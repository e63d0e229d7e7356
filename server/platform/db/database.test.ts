import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { afterAll, expect, test } from 'vitest';
import { createScratch } from '@/test/scratch';
import { lockFolder } from './folder-lock';

const scratch = createScratch();
afterAll(scratch.remove);

test('the migrations are up to date with the schema; if not, run `npm run migration`', () => {
  expect(readFileSync('prisma/migrations/migrated.prisma', 'utf8')).toBe(
    readFileSync('prisma/schema.prisma', 'utf8'),
  );
});

test('a folder is refused while it is locked, and free once it is released', () => {
  const unlock = lockFolder(scratch.folder);
  expect(() => lockFolder(scratch.folder)).toThrow(
    `Another Lineament console is using ${scratch.folder} (process ${process.pid})`,
  );
  unlock();
  lockFolder(scratch.folder)();
});

test.each([
  [
    'whose process is dead',
    { pid: spawnSync(process.execPath, ['-v']).pid, host: hostname(), started: null },
  ],
  ['whose process id now belongs to another', { pid: process.pid, host: hostname(), started: 'long ago' }],
  ['that is garbage', '{"pid":'],
])('a lock %s is taken over', (_, lock) => {
  const path = scratch.write('console.lock', lock);
  const unlock = lockFolder(scratch.folder);
  expect(JSON.parse(readFileSync(path, 'utf8')).pid).toBe(process.pid);
  unlock();
});

test("another machine's lock is respected, with the way out", () => {
  scratch.write('console.lock', { pid: 1, host: 'elsewhere', started: null });
  expect(() => lockFolder(scratch.folder)).toThrow('on elsewhere; if it is gone, delete');
});
