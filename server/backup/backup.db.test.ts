import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createDatabase } from '@/scripts/create-database';
import { connect } from '@/server/platform/db/connect';
import { lockFolder } from '@/server/platform/db/folder-lock';
import { lineament, lineamentJson } from '@/test/cli';
import { FOLDERS, openFolder, unpackFolder } from '@/test/fixtures/data-folders';
import { rescan } from '@/test/fixtures/rescan';
import { createScratch } from '@/test/scratch';
import { restore } from './restore';

const scratch = createScratch();
const home = join(scratch.folder, 'home');
const file = join(scratch.folder, 'all.backup');
const inHome = { LINEAMENT_HOME: home };
const linesOf = (path) => gunzipSync(readFileSync(path)).toString().split('\n');
const keyIn = (folder) => readFileSync(join(folder, 'secret.key'), 'utf8');
const control = () => readFileSync(join(home, 'postgres/global/pg_control'));

beforeAll(async () => {
  unpackFolder(FOLDERS.at(-1), home);
  expect(await lineamentJson(['backup', file, '--with-key'], inHome)).toMatchObject({ holdsKey: true });
});
afterAll(scratch.remove);

test('a backup restores row for row, here or on a Postgres server, and the console carries on from it', async () => {
  const database = await createDatabase();
  onTestFinished(database.drop);
  const other = join(scratch.folder, 'other');
  const there = { LINEAMENT_HOME: other, DATABASE_URL: database.url };
  expect(await lineamentJson(['restore', file], there)).toMatchObject({ key: 'restored', movedTo: null });
  const again = join(scratch.folder, 'again.backup');
  expect((await lineament(['backup', again], there)).stdout).toContain('does not hold the secret key');
  expect(linesOf(again).slice(1).sort()).toEqual(linesOf(file).slice(1).sort());
  expect([linesOf(again).join().includes(keyIn(home)), statSync(again).mode & 0o777]).toEqual([false, 0o600]);
  expect((await lineament(['restore', file], there)).stderr).toMatch(/holds (tables|a database) already/);

  const { api, stop } = await openFolder(other, database.url);
  try {
    const { id: catalogId } = (await api.catalogs.list()).find(({ kind }) => kind === 'export');
    await rescan(api, catalogId);
  } finally {
    await stop();
  }
});

test('a damaged, foreign or newer file is refused, and the folder stays as it was', async () => {
  const whole = readFileSync(file);
  const [header, ...lines] = linesOf(file);
  const packed = (...text) => gzipSync(text.join('\n'));
  const before = [readdirSync(home), control()];
  for (const [bytes, cause] of [
    [whole.subarray(0, -3), 'is truncated or damaged'],
    [packed(header, ...lines.slice(1)), 'is truncated or damaged'],
    [Buffer.alloc(0), 'is not a Lineament backup'],
    [Buffer.from('[{"entityUrn": "x"}]'), 'is not a Lineament backup'],
    [packed('-- PostgreSQL database dump', 'SELECT 1;'), 'is not a Lineament backup'],
    [
      packed(JSON.stringify({ ...JSON.parse(header), release: '99.0.0' }), ...lines),
      'a newer Lineament (99.0.0)',
    ],
    [packed(JSON.stringify({ ...JSON.parse(header), migrations: ['../x'] }), ...lines), 'a newer Lineament'],
  ])
    await expect(restore({ home }, scratch.write('bad', bytes), { replace: true })).rejects.toThrow(cause);
  expect([readdirSync(home), control()]).toEqual(before);
});

test('a running console, an existing file and an empty folder each get the way out', async () => {
  const unlock = lockFolder(home);
  onTestFinished(unlock);
  const nowhere = join(scratch.folder, 'nowhere');
  const results = await Promise.all([
    lineament(['restore', file, '--replace'], inHome),
    lineament(['backup', file], inHome),
    lineament(['backup', `${file}2`], { LINEAMENT_HOME: nowhere }),
  ]);
  expect(results).toMatchObject(
    ['Stop it before you restore', 'or pass --replace', 'holds no database'].map((advice) => ({
      code: 2,
      stderr: expect.stringContaining(advice),
    })),
  );
  expect(existsSync(nowhere)).toBe(false);
});

test('replacing moves the old database aside with its key, even one that this release cannot open', async () => {
  const newer = join(scratch.folder, 'newer');
  mkdirSync(join(newer, 'postgres'), { recursive: true });
  writeFileSync(join(newer, 'postgres/PG_VERSION'), '99\n');
  writeFileSync(join(newer, 'secret.key'), 'another key');
  await expect(connect(newer)).rejects.toThrow('newer Lineament');
  const { movedTo } = await restore({ home: newer }, file, { replace: true });
  expect(readFileSync(join(movedTo, 'postgres/PG_VERSION'), 'utf8')).toBe('99\n');
  expect([keyIn(movedTo), keyIn(newer)]).toEqual(['another key', keyIn(home)]);
});
