import { expect, test } from 'vitest';
import { times } from '@/test/tables';
import { readDates } from '../columns/dates';
import { builtInLadder } from './built-in';
import { entropyLoss } from './entropy';
import { hierarchyLadder, parseHierarchy } from './hierarchy';
import { describeStep } from './steps';

const vocabularyOf = (values, counts = values.map(() => 1)) => ({ values, counts: Int32Array.from(counts) });
/** What the first value becomes at each level. */
const pathOf = (ladder) => ladder.map(({ labels, recode }) => labels[recode[0]]);
const builtIn = (form, values, counts) => builtInLadder(vocabularyOf(values, counts), { name: 'x', form });
const hierarchy = (text) => parseHierarchy('h.csv', Buffer.from(text));

test('the loss needs only the counts before and after', () => {
  expect(entropyLoss([1, 1, 2], [4])).toBe(6);
  expect(entropyLoss([3, 5], [3, 5])).toBe(0);
});

test.each([
  [['1984-03-14', '1984-03-02', '1984-07-01', '1987-01-01', '1999-01-01']],
  [['14/03/1984', '02/03/1984', '01/07/1984', '01/01/1987', '01/01/1999']],
  [['3/14/1984', '3/2/1984', '7/1/1984', '1/1/1987', '1/1/1999']],
  [['14.03.84', '02.03.84', '01.07.84', '01.01.87', '01.01.99']],
  [['14-Mar-84', '2nd March 1984', 'Jul 1, 1984', 'Thu, 1 Jan 1987', '01JAN1999']],
  [['19840314', '19840302', '19840701', '19870101', '19990101']],
  [['1984-03-14T09:30:00Z', '1984/03/02 7:05 PM', '1984-07', '1987-01-01', '1999-01-01']],
  [['30755', '30743', '30864', '31778', '36161']],
])('the dates %j go to a month, a year and a decade', (values) => {
  expect(pathOf(builtIn('date', values).ladder)).toEqual([values[0], '1984-03', '1984', '1980s', '*']);
});

test('where day and month cannot be told apart, neither is guessed', () => {
  const { ladder, remarks } = builtIn('date', [
    '03/04/1984',
    '05/04/1984',
    '03/09/1984',
    '01/01/1999',
    'unknown',
  ]);
  expect(ladder.map(({ labels }) => labels.length)).toEqual([5, 3, 1]);
  expect(remarks.map(({ code, say }) => [code, say('line 2')])).toEqual([
    [0, expect.stringContaining('on line 2 could have its day or its month first')],
    [4, expect.stringContaining('not dates')],
  ]);
});

test.each([
  [
    times(73, (at) => String(((at + 20) % 73) + 17)),
    ['37', '35 to 39', '30 to 39', '20 to 39', '0 to 39', '*'],
  ],
  [
    ['$1,250', '$1,290', '1.4e3', '9,000.00'],
    ['$1,250', '1200 to 1399', '1000 to 1999', '*'],
  ],
  [
    ['1.250,5', '1 290,25', '9000'],
    ['1.250,5', '[1200; 1400)', '*'],
  ],
  [
    ['-0.31', '-0.305', '0.3'],
    ['-0.31', '[-0.32, -0.3)', '*'],
  ],
])('numbers go into bands that nest: case %#', (values, path) => {
  expect(pathOf(builtIn('number', values).ladder)).toEqual(path);
});

const AGES = times(500, (at) => 18 + (at % 70));

test.each([
  ['ages', AGES, [5, 10, 20, 40]],
  ['ages with a blank and a code for unknown', [...AGES, '', -1, 999], [5, 10, 20, 40, 200, 1_000]],
  ['salaries', times(500, (at) => 20_000 + at * 170), [1_000, 5_000, 10_000, 20_000, 40_000]],
  ['amounts that are nearly all zero', [...times(5_000, () => 0), ...times(90, (at) => at)], [5, 10, 20, 40]],
  ['tiny decimals', times(80, (at) => at / 100_000), [0.00005, 0.0001, 0.0002, 0.0004]],
])('the bands of %s suit their scale', (_, numbers, widths) => {
  const values = [...new Set(numbers)];
  const counts = values.map((value) => numbers.filter((number) => number === value).length);
  const { ladder } = builtIn('number', values.map(String), counts);
  expect(ladder.flatMap(({ step }) => step.width ?? [])).toEqual(widths);
});

test('postcodes lose their ends, and keep their leading zeros', () => {
  const { ladder } = builtIn('postcode', ['02138', '02139-1234', '02141', '02445', '10001', '']);
  expect(pathOf(ladder)).toEqual(['02138', '0213*', '021*', '02*', '*']);
});

test('rare categories merge, and a step that merges nothing is left out', () => {
  const { ladder } = builtIn('category', ['a', 'b', 'c', 'd'], [1, 2, 15, 82]);
  expect(ladder.map(({ step, labels }) => [describeStep(step), ...labels])).toEqual([
    ['unchanged', 'a', 'b', 'c', 'd'],
    ['values under 5% merged', 'Other', 'c', 'd'],
    ['values under 20% merged', 'Other', 'd'],
    ['dropped', '*'],
  ]);
});

test.each([
  'a;x;*\nb;x;*\n;none;*\n',
  '\ufeffa,x,*\r\n\r\nb,x,*\r\n,none,*',
  'Towns;;\n a ; x ;*;\nb;x;*;\n;none;*;\n',
  'value\tregion\tall\na\tx\t*\nb\tx\t*\n\tnone\t*\n',
])('the hierarchy %j is read', async (text) => {
  expect(
    pathOf(hierarchyLadder(vocabularyOf(['a', 'b', '']), { name: 'town' }, await hierarchy(text)).ladder),
  ).toEqual(['a', 'x', '*']);
});

test.each([
  ['', 'h.csv is empty'],
  ['a\nb\n', 'has one value on each line'],
  ['a;x;*\nb;*\nc;x;*\n', 'line 2 has 2 levels, but most lines have 3'],
  ['a;x;*\nb;x;*\na;y;*\n', 'line 3 agrees with line 1 at level 0, but not at level 1'],
  ['a;x;p\nb;x;q\n', 'line 2 agrees with line 1 at level 1, but not at level 2'],
])('the hierarchy %j is refused', async (text, cause) => {
  await expect(hierarchy(text)).rejects.toThrow(cause);
});

test.each([
  [
    ['2138', '21380', '02139', '501'],
    ['02138', '21380', '02139', '00501'],
  ],
  [
    ['2138-1234', '60614-0001', '21381234', '606140001'],
    ['02138-1234', '60614-0001', '021381234', '606140001'],
  ],
  [
    ['800', '2000', '3000'],
    ['0800', '2000', '3000'],
  ],
  [
    ['8001', '3000', '1012 AB'],
    ['8001', '3000', '1012 AB'],
  ],
  [
    [...times(12, (at) => `100${10 + at}`), '100011'],
    [...times(12, (at) => `100${10 + at}`), '100011'],
  ],
])('a postcode gets back the zeros that it lost, and no others: %j', (values, mended) => {
  expect(builtIn('postcode', values).ladder[0].labels).toEqual(mended);
});

test('a postcode that lost its zero is grouped with its own region', () => {
  expect(pathOf(builtIn('postcode', ['2138', '02139', '21380', '21381']).ladder)).toEqual([
    '02138',
    '0213*',
    '*',
  ]);
});

test.each([
  ['the old', ['20', '25', '33', '44'], [1920, 1925, 1933, 1944]],
  ['children', ['15', '20', '25'], [2015, 2020, 2025]],
  ['workers', ['58', '99', '04'], [1958, 1999, 2004]],
  ['parents and children', ['85', '92', '21', '25'], [1985, 1992, 2021, 2025]],
  [
    'all ages',
    ['28', '45', '70', '99', '12', '18', '24', '25'],
    [1928, 1945, 1970, 1999, 2012, 2018, 2024, 2025],
  ],
  ['a day that is still to come', ['26'], [1926]],
])('two-digit birth years of %s', (_, years, expected) => {
  const { dates } = readDates(
    years.map((year) => `18-Nov-${year}`),
    { bornBy: new Date(2026, 5, 1) },
  );
  expect(dates.map(({ year }) => year)).toEqual(expected);
});
