import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { openNativeDatabase } from '@/server/measure/native-database';
import { lineament, lineamentJson } from '@/test/cli';
import { createScratch } from '@/test/scratch';
import { csvOf, times } from '@/test/tables';

const scratch = createScratch();
afterAll(scratch.remove);
const inScratch = (name) => join(scratch.folder, name);

const MEMBERS = 'public/samples/members.csv';
const COLUMNS = ['--columns', 'zip_code,birth_date,gender'];
const towns = scratch.write(
  'towns.csv',
  csvOf([
    ['Email', 'Town', 'Age', '=note'],
    ...times(12, (at) => [
      `p${at}@example.com`,
      at % 2 ? 'Hull' : 'York',
      30 + (at % 3),
      ['=1+1', '-5', '@x', '-2+3'][at % 4],
    ]),
    ['q@example.com', 'Secretville', 30, ''],
  ]),
);

describe('measure', () => {
  test('gives the fields of the contract, and gates at or above a verdict', async () => {
    const args = ['measure', '--csv', towns, '--columns', 'town', '--sensitive', 'age', '--format', 'json'];
    const { code, stdout } = await lineament([...args, '--fail-on', 'critical']);
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      ...{ rows: 13, classes: 3, minK: 1, unique: 1, belowK: 1, distinctL: 1, verdict: 'elevated' },
      directIdentifiers: [{ column: 'Email', holds: 'an email address' }],
    });
    expect(JSON.parse(stdout)).not.toHaveProperty('people');
    expect((await lineament([...args, '--fail-on', 'elevated'])).code).toBe(1);
  });

  test('answers first, under the thresholds of the policy, and quotes no value', async () => {
    const policy = scratch.write('policy.yaml', 'measure: { criticalShare: 0.05 }');
    const { stdout } = await lineament(['measure', '--csv', towns, '--columns', 'Town', '--policy', policy]);
    expect(stdout).toMatch(/^CRITICAL {2}1 of these 13 people can be singled out\./);
    expect(stdout).toMatch(/Not measured.*Age.*empty cell counts.*does not prove/s);
    expect(stdout).not.toMatch(/Hull|York|Secretville|example/);
  });

  test('does not say clear without saying what the file still holds', async () => {
    const rows = times(1_200, (at) => [
      at % 2,
      at.toString(26).replace(/\d/g, 'z$&'),
      at === 1_150 ? 'ring 020 7946 0958' : 'ok',
    ]);
    const args = [
      'measure',
      '--csv',
      scratch.write('staff.csv', csvOf([['Shift', 'Wer', 'Notiz'], ...rows])),
      '--columns',
      'Shift',
    ];
    const headline =
      'Everyone blends into a group of at least 600, but the file still holds identifiers and nearly unique columns: Wer and Notiz';
    expect((await lineament(args)).stdout.split('\n')[0]).toBe(
      `CLEAR ON THE MEASURED COLUMNS ONLY  ${headline}.`,
    );
    expect(await lineamentJson(args)).toMatchObject({
      verdict: 'clear',
      headline,
      stillHolds: [{ column: 'Wer' }, { column: 'Notiz', holds: 'a phone number, as on line 1152' }],
    });
  });

  test('reads Parquet as it reads the same table in CSV', async () => {
    const database = await openNativeDatabase(scratch.folder);
    await database.run(`COPY (FROM '${MEMBERS}') TO '${inScratch('m.parquet')}'`);
    database.close();
    const of = (path) => lineamentJson(['mitigate', '--csv', path, ...COLUMNS]);
    expect(await of(inScratch('m.parquet'))).toEqual(await of(MEMBERS));
    const cut = scratch.write('cut.parquet', readFileSync(inScratch('m.parquet')).subarray(0, 500));
    expect((await lineament(['measure', '--csv', cut, ...COLUMNS])).stderr).toContain('damaged');
  });

  test("a path and a column's name stay text, and no copy of the file is left behind", async () => {
    scratch.write("it's 1.csv", 'other\nx\n');
    const header = `"a,b","x""); DROP TABLE cells; --",__proto__\n`;
    const temporary = inScratch('tmp');
    mkdirSync(temporary);
    for (const title of ['', 'Title\n']) {
      const path = scratch.write("it's [1]*.csv", `${title}${header}1,2,3\n1,2,3\n`);
      const { best } = await lineamentJson(
        ['mitigate', '--csv', path, '--columns', header.trim(), '--k', '2'],
        { TMPDIR: temporary },
      );
      expect(Object.keys(best.levels)).toEqual(['a,b', 'x"); DROP TABLE cells; --', '__proto__']);
    }
    expect(readdirSync(temporary)).toEqual([]);
  });
});

describe('mitigate', () => {
  test('measuring its file confirms its k', async () => {
    const out = inScratch('members-out.csv');
    const options = [...COLUMNS, '--sensitive', 'diagnosis', '--k', '8'];
    const { best, alternatives } = await lineamentJson([
      'mitigate',
      '--csv',
      MEMBERS,
      ...options,
      '--out',
      out,
    ]);
    expect(best.minK).toBeGreaterThanOrEqual(8);
    expect(alternatives.every(({ entropyLoss }) => entropyLoss >= best.entropyLoss)).toBe(true);
    expect(await lineamentJson(['measure', '--csv', out, ...options])).toMatchObject({
      rows: 120 - best.suppressedRows,
      minK: best.minK,
      verdict: 'clear',
    });
  });

  test('its file has only the columns that were asked for, and holds no formula', async () => {
    const out = inScratch('towns-out.csv');
    const args = ['mitigate', '--csv', towns, '--columns', 'town', '--max-suppression', '0.1', '--out', out];
    const { stdout } = await lineament(args);
    expect(stdout).toMatch(/^Best: smallest group 1 → 6, keeps 100% of the information, removes 1 row/);
    expect(stdout).toContain('The fixed file has town. It leaves out Email, Age and =note.');
    expect(readFileSync(out, 'utf8')).toBe(`Town\n${'York\nHull\n'.repeat(6)}`);

    const result = await lineamentJson([...args, '--keep', 'age,=note']);
    expect(result).toMatchObject({ kept: ['town', 'Age', '=note'], leftOut: ['Email'] });
    expect(readFileSync(out, 'utf8').split('\n').slice(0, 5)).toEqual([
      "Town,Age,'=note",
      "York,30,'=1+1",
      'Hull,31,-5',
      "York,32,'@x",
      "Hull,30,'-2+3",
    ]);
  });

  test('an identifier is written only when it is both kept and confirmed', async () => {
    const out = inScratch('confirmed.csv');
    const args = ['mitigate', '--csv', towns, '--columns', 'town', '--out', out];
    expect(await lineament([...args, '--keep', 'email'])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/was not written. "Email" holds an email address.*--confirm/),
    });
    expect(existsSync(out)).toBe(false);
    await lineament([...args, '--confirm', 'email']);
    expect(readFileSync(out, 'utf8')).not.toContain('@');
    await lineament([...args, '--keep', 'email', '--confirm', 'email']);
    expect(readFileSync(out, 'utf8')).toMatch(/^Email,Town\np0@example.com,/);
  });

  test('people are counted by a key that repeats only far down, and the fixed file gives the same k', async () => {
    const visits = times(2_400, (at) => [
      `K${at % 1_200}`,
      ['Hull', 'York'][at % 2],
      20 + ((at % 1_200) % 97),
    ]);
    const csv = scratch.write('visits.csv', csvOf([['Patient No', 'Town', 'Age'], ...visits]));
    const [out, options] = [inScratch('visits-out.csv'), ['--columns', 'Town,Age', '--k', '10']];
    expect(await lineamentJson(['measure', '--csv', csv, ...options])).toMatchObject({
      people: 1_200,
      minK: 6,
    });
    expect(await lineamentJson(['measure', '--csv', csv, ...options, '--no-person'])).toMatchObject({
      minK: 12,
      repeatedPerson: 'Patient No',
    });
    const { best, renumbered } = await lineamentJson(['mitigate', '--csv', csv, ...options, '--out', out]);
    expect(renumbered).toBe('Patient No');
    expect(readFileSync(out, 'utf8')).not.toMatch(/K\d/);
    expect(await lineamentJson(['measure', '--csv', out, ...options])).toMatchObject({
      minK: best.minK,
      verdict: 'clear',
      stillHolds: [],
    });
  });

  test('a hierarchy gives the levels, and a pin holds one', async () => {
    const hierarchy = `town=${scratch.write('h.csv', 'Hull;East;*\nYork;North;*\nSecretville;North;*\n')}`;
    const args = ['mitigate', '--csv', towns, '--columns', 'town,age', '--hierarchy', hierarchy, '--k', '4'];
    expect((await lineamentJson([...args, '--pin', 'age=0'])).best).toMatchObject({
      levels: { town: 2, age: 0 },
      minK: 4,
    });
    expect((await lineamentJson([...args, '--pin', 'town=1'])).best).toMatchObject({
      levels: { town: 1, age: 2 },
      minK: 6,
    });
  });

  test('when nothing reaches k, it exits with 1 and writes nothing', async () => {
    const out = inScratch('none.csv');
    const { code, stdout } = await lineament([
      'mitigate',
      '--csv',
      towns,
      '--columns',
      'town',
      '--k',
      '14',
      '--out',
      out,
      '--format',
      'json',
    ]);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ best: null, alternatives: [] });
    expect(existsSync(out)).toBe(false);
  });

  test('past the size in the policy, it says that the result is unproven', async () => {
    const policy = scratch.write('small.yaml', 'measure: { searchLimit: 10 }');
    const { stdout } = await lineament(['mitigate', '--csv', MEMBERS, ...COLUMNS, '--policy', policy]);
    expect(stdout).toContain('too many to try them all, so a better one may exist');
  });

  test.each([
    [
      ['--hierarchy', `town=${scratch.write('short.csv', 'Hull;*\nYork;*\n')}`],
      /lacks 1 value of the column "town".* line 14/,
    ],
    [['--hierarchy', 'town=missing.csv'], /missing.csv does not exist/],
    [['--hierarchy', 'age=h.csv'], /not in --columns/],
    [['--pin', 'town=9'], /"town" has no level 9/],
    [['--sensitive', 'TOWN'], /given twice/],
    [['--columns', 'height'], /no column called "height"/],
    [['--max-suppression', '4'], /share from 0 to 1/],
    [['--encoding', 'klingon'], /no encoding called "klingon"/],
    [['--sheet', 'Staff'], /not a workbook/],
    [['--out', inScratch('out.parquet')], /not named like a CSV file or an .xlsx workbook/],
    [['--k', '2.5'], /whole number/],
    [['--out', towns], /one of the files being read/],
    [['--out', inScratch('nowhere/out.csv')], /nowhere does not exist/],
    [['--csv', scratch.folder], /is a folder/],
  ])('%j cannot run', async (more, cause) => {
    const result = await lineament(['mitigate', '--csv', towns, '--columns', 'town', ...more]);
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
    expect(result.stderr).not.toContain('Secretville');
  });
});
