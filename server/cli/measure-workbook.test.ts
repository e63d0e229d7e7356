import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import { afterAll, expect, test } from 'vitest';
import { lineament, lineamentJson } from '@/test/cli';
import { readWorkbook, writeWorkbook } from '@/test/openpyxl/workbooks';
import { createScratch } from '@/test/scratch';
import { times } from '@/test/tables';

const scratch = createScratch();
afterAll(scratch.remove);
const inScratch = (name) => join(scratch.folder, name);

const HEADER = ['Wer', 'Born', 'Site', 'Balance', 'Hired', 'Active', 'Grade', 'Note'];
const ROWS = times(60, (at) => [
  `Secret ${at}`,
  { date: `19${70 + (at % 4)}-0${1 + (at % 9)}-1${at % 7}T00:00:00` },
  'Łódź',
  [-1234.5, 0.1, 7][Math.floor(at / 20)],
  { date: '2020-02-03T09:30:00' },
  at % 5 === 0,
  '10',
  at % 5 === 1 ? '=1+1' : null,
]);
const asText = (cell) =>
  cell?.date?.replace('T00:00:00', '').replace('T', ' ') ??
  (typeof cell === 'boolean' ? `${cell}`.toUpperCase() : cell);
const csvText = stringify([HEADER, ...ROWS.map((row) => row.map(asText))]);
const csv = scratch.write('staff.csv', csvText);
const book = await writeWorkbook(inScratch('staff.xlsx'), {
  Cover: [['Staff report'], ['Made by', 'Secret 0']],
  Staff: [['All staff'], [], HEADER, ...ROWS],
  Leavers: [['Born', 'Site'], ...times(11, ['1980-01-01', 'Hull'])],
});
const OPTIONS = ['--columns', 'Born,Site', '--keep', 'Balance,Hired,Active,Grade,Note'];
const mitigated = (from, to) =>
  lineamentJson(['mitigate', '--csv', from, ...OPTIONS, '--out', inScratch(to)]);

test('a workbook and a packed file give the result of their CSV', async () => {
  const expected = await mitigated(csv, 'plain.csv');
  expect(await mitigated(book, 'of-book.csv')).toEqual(expected);
  expect(await mitigated(scratch.write('staff.csv.gz', gzipSync(csvText)), 'packed.csv.gz')).toEqual(
    expected,
  );
  const plain = readFileSync(inScratch('plain.csv'), 'utf8');
  expect(readFileSync(inScratch('of-book.csv'), 'utf8')).toBe(plain);
  expect(String(gunzipSync(readFileSync(inScratch('packed.csv.gz'))))).toBe(plain);
});

test('a workbook comes back as one sheet of the same types, with no formula', async () => {
  await mitigated(book, 'out.xlsx');
  expect(await readWorkbook(inScratch('out.xlsx'))).toEqual({
    Mitigated: [HEADER.slice(1), ...ROWS.map(([, born, ...rest]) => [born.date.slice(0, 4), ...rest])],
  });
});

test('the other sheets are named, and one can be chosen', async () => {
  const args = ['measure', '--csv', book, '--columns', 'Born'];
  expect((await lineament(args)).stderr).toContain(
    'Only the sheet "Staff" was read. The workbook also has "Cover" and "Leavers".',
  );
  expect(await lineamentJson([...args, '--sheet', 'leavers'])).toMatchObject({ rows: 11, minK: 11 });
  expect((await lineament([...args, '--sheet', 'Joiners'])).stderr).toContain(
    'It has "Cover", "Staff" and "Leavers".',
  );
});

test('shares, times and durations keep their formats', async () => {
  const row = [
    'Hull',
    { value: 0.15, format: '0.0%' },
    { value: 0.375, format: 'hh:mm' },
    { value: 1.5, format: '[h]:mm' },
  ];
  const path = await writeWorkbook(inScratch('formats.xlsx'), {
    Shifts: [['Site', 'Share', 'Start', 'Hours'], ...times(6, row)],
  });
  await lineamentJson([
    'mitigate',
    '--csv',
    path,
    '--columns',
    'Site',
    '--keep',
    'Share,Start,Hours',
    '--out',
    inScratch('kept.xlsx'),
  ]);
  expect((await readWorkbook(inScratch('kept.xlsx'))).Mitigated).toEqual((await readWorkbook(path)).Shifts);
});

test('formulas that were never worked out are not read as blanks', async () => {
  const path = await writeWorkbook(inScratch('formulas.xlsx'), {
    Staff: [['Site', 'Age'], ...times(6, ['Hull', { value: '=ROW()' }])],
  });
  expect((await lineament(['measure', '--csv', path, '--columns', 'Site,Age'])).stderr).toContain(
    'formulas with no results in column 2',
  );
});
