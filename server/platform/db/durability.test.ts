import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { lineament, serve } from '@/test/cli';
import { eventually } from '@/test/eventually';
import { createScratch } from '@/test/scratch';
import { visitorOf } from '@/test/team';

// One real console on the embedded database, watched by strace, through its first start, a full disk and a backup.

const scratch = createScratch();
const folder = realpathSync(scratch.folder);
const home = join(folder, 'home');
const env = { LINEAMENT_HOME: home };
let running = null;
let visitor = null;
let catalogId = null;
let open = [];
const dismissed = [];

/** With -D, the process that is started is Lineament itself. */
const strace = (log) => [
  ...['strace', '-D', '-f', '-y', '--seccomp-bpf', '-o', join(folder, log)],
  ...['-e', 'trace=fsync,fdatasync,/^(rename|link)'],
];

/** What was synced and what was put in place, in order, with `.` for the scratch folder and `*` for random names. */
function callsIn(log) {
  const text = readFileSync(join(folder, log), 'utf8')
    .replaceAll(folder, '.')
    .replace(/(?<=\.lineament-|restoring-|replaced-)[\w-]+/g, '*');
  return [...text.matchAll(/sync\(\d+<(.*?)>|(?:rename|link)\w*\(.*"(.*?)"/g)].map(([, synced, placed]) =>
    synced ? `sync ${synced}` : `place ${placed}`,
  );
}

function around(calls, call) {
  const at = calls.indexOf(call);
  return at === -1 ? [] : calls.slice(at - 1, at + 2);
}

const logSyncs = () => callsIn('serve.log').filter((call) => /^sync .*postgres\/pg_wal\/0/.test(call)).length;
const limitFiles = (bytes) => execFileSync('prlimit', [`--pid=${running.pid}`, `--fsize=${bytes}:`]);
const call = (name, input) => visitor.post(`/api/trpc/${name}`, input);
const resultOf = async (name, input) => (await call(name, input)).body.result.data;
const health = () => visitor.send('/api/health');

async function dismissNext() {
  const id = open.pop();
  const answer = await call('findings.dismiss', { catalogId, ids: [id], reason: 'Known' });
  if (answer.status === 200) dismissed.push(id);
  return answer;
}

beforeAll(async () => {
  mkdirSync(home, { mode: 0o755 });
  running = await serve(home, { under: strace('serve.log') });
  visitor = visitorOf(running.url);
  await eventually(async () => {
    const [catalog] = await resultOf('catalogs.list', {});
    expect(catalog.latestScan.status).toBe('succeeded');
    catalogId = catalog.id;
  });
  open = (await resultOf('findings.list', { catalogId })).items.map(({ id }) => id);
});
afterAll(async () => {
  await running?.stop('SIGKILL');
  scratch.remove();
});

test('a new database and its key are on the disk before they are put in place', () => {
  const calls = callsIn('serve.log');
  expect(around(calls, 'place ./home/secret.key')).toEqual([
    'sync ./home/.lineament-*',
    'place ./home/secret.key',
    'sync ./home',
  ]);
  expect(around(calls, 'place ./home/postgres')).toEqual([
    'sync ./home/postgres.new',
    'place ./home/postgres',
    'sync ./home',
  ]);
  // The template is never written again, so these are files that only the first start could have synced.
  const template = readdirSync(join(home, 'postgres/base/1'));
  expect(calls).toEqual(
    expect.arrayContaining(template.map((name) => `sync ./home/postgres.new/base/1/${name}`)),
  );
});

test('no other account can read them, even in a data folder that is open to all', () => {
  const modeOf = (name) => statSync(join(home, name)).mode & 0o777;
  expect(['postgres', 'secret.key', 'sql-cache'].map(modeOf)).toEqual([0o700, 0o600, 0o700]);
});

test('each decision and each upload is synced before it is confirmed', async () => {
  const upload = () => visitor.send('/api/uploads', { method: 'POST', body: '[]' });
  for (const act of [dismissNext, dismissNext, dismissNext, upload]) {
    const before = logSyncs();
    expect((await act()).status).toBeLessThan(300);
    expect(logSyncs()).toBeGreaterThan(before);
  }
});

test('after a failed write it says why, and carries on by itself once there is room', async () => {
  const message = `The database in ${home}/postgres cannot be used: the limit on the size of a file has been reached.`;
  limitFiles(1024);
  expect(await dismissNext()).toMatchObject({ status: 503, body: { error: { message } } });
  expect(await health()).toMatchObject({ status: 503, body: { error: message } });

  // What an attempt to open the database leaves, on a disk without one free byte.
  writeFileSync(join(home, 'postgres/postmaster.pid'), '');
  limitFiles('unlimited');
  await eventually(async () => expect((await health()).status).toBe(200));
  expect((await dismissNext()).status).toBe(200);
  const { items } = await resultOf('findings.list', { catalogId, status: ['dismissed'] });
  expect(items.map(({ id }) => id).sort()).toEqual(dismissed.toSorted());
  expect(running.output()).toMatch(/The database was lost.*The database answers again/s);
});

test('SIGTERM ends it while its database is down, and no stack trace was printed', async () => {
  limitFiles(1024);
  expect((await dismissNext()).status).toBe(503);
  expect(await running.stop()).toBe(0);
  expect(existsSync(join(home, 'console.lock'))).toBe(false);
  expect(running.output()).not.toMatch(/ {4}at /);
});

test('a command that needs the database says why it cannot have it', async () => {
  // Room for the locks, and for part of the control file. The next test shows that it was not torn.
  expect(await lineament(['backup', join(folder, 'full')], env, ['prlimit', '--fsize=200'])).toEqual({
    code: 2,
    stdout: '',
    stderr: `lineament: The database in ${home}/postgres cannot be used: the limit on the size of a file has been reached.\n`,
  });
});

test('a backup is synced with its folder, and so is what a restore puts in place', async () => {
  const file = join(folder, 'monday');
  expect((await lineament(['backup', file], env, strace('backup.log'))).code).toBe(0);
  expect(around(callsIn('backup.log'), 'place ./monday')).toEqual([
    'sync ./.lineament-*',
    'place ./monday',
    'sync .',
  ]);

  expect((await lineament(['restore', file, '--replace'], env, strace('restore.log'))).code).toBe(0);
  const calls = callsIn('restore.log');
  expect(calls).toContain('sync ./home/restoring-*/postgres/global/pg_control');
  expect(calls.slice(-4)).toEqual([
    'sync ./home/replaced-*',
    'place ./home/postgres',
    'place ./home/release.json',
    'sync ./home',
  ]);
});
