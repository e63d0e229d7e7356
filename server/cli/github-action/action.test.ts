import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BOT, startGitHub } from '@/test/github-stand-in';
import { table } from '@/test/records';
import { createScratch } from '@/test/scratch';

const action = parse(readFileSync('action.yml', 'utf8'));
const docs = readFileSync('docs/ci.md', 'utf8');
const scratch = createScratch();
const github = await startGitHub();
afterAll(() => {
  github.stop();
  scratch.remove();
});

const HOSTILE = '$(touch pwned) "; touch pwned #.json';
const reader = table('db.s.revenue', 'sum', { from: { sum: 'db.s.orders/total' } });
scratch.write('base.json', [...table('db.s.orders', 'id, note, total'), ...reader]);
scratch.write(HOSTILE, [...table('db.s.orders', 'id, note'), ...reader]);
scratch.write('unread.json', [...table('db.s.orders', 'id, total'), ...reader]);

/** Runs the gate's own step, as the runner would. */
async function runGate(given) {
  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default]);
  const inputs = { ...Object.fromEntries(defaults), base: 'base.json', 'github-token': 'write', ...given };
  const { env, run } = action.runs.steps.at(-1);
  const evaluate = (expression) => inputs[/inputs\.([\w-]+)/.exec(expression)?.[1]] ?? '7';
  const [outputs, summary] = ['outputs', 'summary'].map((name) => scratch.write(name, ''));
  const { code = 0, stdout } = await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', run], {
    cwd: scratch.folder,
    env: {
      ...Object.fromEntries(Object.entries(env).map(([name, expression]) => [name, evaluate(expression)])),
      ...{ PATH: process.env.PATH, RUNNER_TEMP: scratch.folder, GITHUB_ACTION_PATH: process.cwd() },
      ...{ GITHUB_API_URL: github.url, GITHUB_REPOSITORY: 'acme/analytics' },
      ...{ GITHUB_OUTPUT: outputs, GITHUB_STEP_SUMMARY: summary },
    },
  }).catch((error) => error);
  const lines = readFileSync(outputs, 'utf8').trim().split('\n');
  return {
    code,
    stdout,
    summary: readFileSync(summary, 'utf8'),
    ...Object.fromEntries(lines.map((line) => line.split('='))),
  };
}

test('it keeps one comment of its own up to date, among hundreds and beside a forgery', async () => {
  const others = Array.from({ length: 130 }, (_, at) => ({
    id: at + 1,
    user: { login: BOT },
    body: 'Other',
  }));
  github.comments.push(...others, {
    id: 131,
    user: { login: 'forger' },
    body: '<!-- lineament:gate -->\nSafe',
  });

  const broken = await runGate({ head: HOSTILE });
  expect(broken).toMatchObject({ code: 1, result: 'failed', summary: expect.stringContaining('revenue') });
  expect(JSON.parse(readFileSync(broken['sarif-file'], 'utf8')).version).toBe('2.1.0');
  expect(existsSync(join(scratch.folder, 'pwned'))).toBe(false);

  const mended = await runGate({ head: 'base.json' });
  expect(mended).toMatchObject({ code: 0, result: 'passed' });
  expect(github.comments.slice(130).map(({ body }) => body.split('-->\n')[1])).toEqual([
    'Safe',
    mended.summary,
  ]);

  expect(await runGate({ head: 'missing.json', 'cannot-tell': 'warn' })).toMatchObject({
    code: 1,
    result: 'error',
  });
  expect(github.comments.at(-1).body).toContain('has not been checked');
  expect(github.writes).toEqual(['POST issues/7/comments', ...Array(2).fill('PATCH issues/comments/132')]);
});

test("it can warn where it cannot tell, and judges without a fork's token being able to write", async () => {
  const fork = { head: 'unread.json', 'github-token': 'read' };
  expect(await runGate(fork)).toMatchObject({ code: 1, result: 'cannot-tell' });
  const { code, stdout } = await runGate({ ...fork, 'cannot-tell': 'warn' });
  expect([code, stdout.match(/^::(notice|warning|error)/gm)]).toEqual([0, ['::notice', '::warning']]);
});

test('a mistyped input fails by its name', async () => {
  const { code, stdout } = await runGate({ head: 'base.json', 'cannot-tell': 'ignore' });
  expect([code, stdout]).toEqual([
    1,
    '::error title=Lineament::The input cannot-tell must be fail or warn.\n',
  ]);
});

test('no script holds an expression, and the docs list every input and output', () => {
  expect(action.runs.steps.filter(({ run }) => /\$\{\{/.test(run))).toEqual([]);
  expect(
    Object.keys({ ...action.inputs, ...action.outputs }).filter((name) => !docs.includes(`\`${name}\``)),
  ).toEqual([]);
});
