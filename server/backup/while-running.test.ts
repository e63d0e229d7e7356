import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { openDatabase } from '@/server/platform/db/database';
import { readConsoleData } from '@/server/platform/db/read-console-data';
import { lineamentJson } from '@/test/cli';
import { createScratch } from '@/test/scratch';
import { restore } from './restore';

const { copyFile } = files;
function replace(name, standIn) {
  vi.spyOn(files, name).mockImplementation(standIn);
  syncBuiltinESMExports();
}

const scratch = createScratch();
const home = join(scratch.folder, 'home');
const copies = () => readdirSync(home).filter((name) => name.startsWith('reading-'));
let running = null;
let turns = 0;

/** One transaction, which rewrites many pages of one table and adds to another. */
const write = () =>
  running.pool.query(`
    UPDATE "SignInAttempts" SET count = count + 1;
    INSERT INTO "Setting" (key, value) VALUES ('turn ${++turns}', '')`);

/** How many transactions each part of the data has seen. */
async function turnsIn(db) {
  const counts = await db.signInAttempts.groupBy({ by: ['count'], _count: true });
  const added = await db.setting.count({ where: { key: { startsWith: 'turn' } } });
  expect(counts).toEqual([{ count: added, _count: 500 }]);
  return added;
}

beforeAll(async () => {
  mkdirSync(home, { mode: 0o755 });
  running = await openDatabase(home);
  await running.pool.query(`INSERT INTO "SignInAttempts" SELECT n, 0, now() FROM generate_series(1, 500) n`);
});
afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});
afterAll(async () => {
  await running.close();
  scratch.remove();
});

test('the log holds all that a copy needs', async () => {
  const { rows } = await running.pool.query(`
    SELECT current_setting('wal_level') AS level, current_setting('full_page_writes') AS images,
      (SELECT count(*)::int FROM pg_class WHERE relpersistence = 'u') AS unlogged`);
  expect(rows).toEqual([{ level: 'replica', images: 'on', unlogged: 0 }]);
});

test('a backup of a database that is being written to restores as one moment of it', async () => {
  const file = join(scratch.folder, 'running.backup');
  await write();
  let isDone = false;
  const backup = lineamentJson(['backup', file], { LINEAMENT_HOME: home }).finally(() => {
    isDone = true;
  });
  while (!isDone) await running.pool.query('SELECT pg_sleep(0.05)').then(write);
  await backup;

  const restored = { home: join(scratch.folder, 'restored') };
  await restore(restored, file, {});
  expect(await readConsoleData(restored, turnsIn)).toBeGreaterThan(1);
  expect([await turnsIn(running.db), copies()]).toEqual([turns, []]);
});

test('a copy that a checkpoint overtakes is made again, and only this account can enter it', async () => {
  const { rows } = await running.pool.query(`SELECT pg_relation_filepath('"SignInAttempts"') AS path`);
  let rounds = 0;
  replace('copyFile', async (from, to) => {
    await copyFile(from, to);
    if (from !== join(home, 'postgres', rows[0].path) || rounds++ > 0) return;
    // The table's copy is now out of date, and the log that would mend it is recycled.
    await write();
    for (const statement of ['SELECT pg_switch_wal()', 'CHECKPOINT']) await running.pool.query(statement);
    await write();
  });
  const seen = await readConsoleData({ home }, (db) => {
    expect(copies().map((name) => statSync(join(home, name)).mode & 0o777)).toEqual([0o700]);
    return turnsIn(db);
  });
  expect([seen, rounds]).toEqual([turns, 2]);
});

test("it never fills the console's disk, and clears away the copy of a command that was killed", async () => {
  const abandoned = join(home, 'reading-killed');
  mkdirSync(abandoned);
  const holder = { pid: 2 ** 30, host: hostname(), started: null };
  writeFileSync(join(abandoned, 'console.lock'), JSON.stringify(holder));
  replace('statfs', async () => ({ bavail: 100, bsize: 2 ** 20 }));
  await expect(readConsoleData({ home }, turnsIn)).rejects.toThrow('Make room, or stop the console');
  expect([existsSync(abandoned), copies()]).toEqual([false, []]);
});
