import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { lineament } from '@/test/cli';
import { table } from '@/test/records';
import { createScratch } from '@/test/scratch';

const scratch = createScratch();
afterAll(scratch.remove);

const CONTROLS = '\x1b[2J\0\x07\b\r\x7f\x85\x9b\u061c\u200f\u202e\u2066\u2028';
const [PEOPLE, COLUMN] = [`db.s.people${CONTROLS}x`, `note${CONTROLS}x`];
const copy = table(`db.s.copy${CONTROLS}x`, `email, ${COLUMN}`, {
  from: { email: `${PEOPLE}/email`, [COLUMN]: `${PEOPLE}/${COLUMN}` },
});
const people = (columns) => table(PEOPLE, columns, { tags: { email: 'PII' } });
const base = scratch.write('base.json', [...people(`id, email, ${COLUMN}`), ...copy]);
const head = scratch.write('head.json', [...people('id, email'), ...copy]);
const scan = ['scan', '--from', base];
const check = ['check', '--base', base, '--head', head];

describe('control characters in a catalog', () => {
  test.each([
    ['text', scan],
    ['csv', scan],
    ['markdown', scan],
    ['json', scan],
    ['sarif', check],
  ])('do not reach the terminal as %s', async (format, command) => {
    const { stdout, stderr } = await lineament([...command, '--format', format]);
    expect(stdout).toContain('people');
    expect((stdout + stderr).replace(/\r?\n/g, '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Zl}]/u);
    if (format === 'json')
      expect(
        JSON.parse(stdout)
          .assets.map(({ urn }) => urn)
          .join(),
      ).toContain(PEOPLE);
  });

  test('nor do they through a file that is the terminal', async () => {
    const inTerminal = [
      'bash',
      '-c',
      'script --quiet --command "$(printf "%q " "$@")" /dev/null </dev/null',
      '-',
    ];
    const { stdout } = await lineament(
      [...check, '--sarif', '/dev/stdout'],
      { SHELL: '/bin/bash' },
      inTerminal,
    );
    expect(stdout).toMatch(/"runs".*people/s);
    expect(stdout).not.toMatch(/[\0\x80-\x9f\p{Bidi_Control}]/u);
  });

  test('nor do they in an error', async () => {
    const { stderr } = await lineament([...scan, '--format', CONTROLS.replace('\0', '')]);
    expect(stderr).toMatch(/^error: [^\p{Cc}\p{Bidi_Control}\p{Zl}]*\n$/u);
  });
});

describe('a full disk', () => {
  const LIMIT = ['prlimit', '--fsize=64'];
  const TOO_LARGE = 'could not be written: the limit on the size of a file has been reached.\n';
  const redirect = (operator, path) => ['sh', '-c', `exec "$@" ${operator} "$0"`, path];

  test('under standard output is a sentence', async () => {
    expect(await lineament(['--help'], {}, redirect('>', '/dev/full'))).toMatchObject({
      code: 2,
      stderr: 'lineament: Standard output could not be written: the disk is full.\n',
    });
  });

  test('is noticed when only the start of a result fits', async () => {
    const under = [...LIMIT, ...redirect('>', join(scratch.folder, 'scan.txt'))];
    expect(await lineament(scan, {}, under)).toMatchObject({
      code: 2,
      stderr: `lineament: Standard output ${TOO_LARGE}`,
    });
  });

  test("under standard error does not take a gate's exit code", async () => {
    expect((await lineament(['scan', '--from', 'missing.json'], {}, redirect('2>', '/dev/full'))).code).toBe(
      2,
    );
  });

  test('leaves an earlier report whole, and no draft beside it', async () => {
    mkdirSync(join(scratch.folder, 'out'));
    const report = scratch.write('out/report.md', 'earlier');
    expect(await lineament([...check, '--markdown', report], {}, LIMIT)).toMatchObject({
      code: 2,
      stderr: `lineament: ${report} ${TOO_LARGE}`,
    });
    expect([readdirSync(join(scratch.folder, 'out')), readFileSync(report, 'utf8')]).toEqual([
      ['report.md'],
      'earlier',
    ]);
  });
});
