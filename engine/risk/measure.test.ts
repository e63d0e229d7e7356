import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { groupBy } from '@/engine/base/collections';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { createLoader, csvOf, quietly, times } from '@/test/tables';
import { groupRows } from './count/grouping';
import { measure } from './measure';
import { bandsOf, statisticsOf } from './statistics';
import { verdictOf } from './verdict';
import { headlineOf, percent, warningsOf } from './wording';

const POLICY = DEFAULT_POLICY.measure;
const loader = await createLoader();
afterAll(() => loader.close());

const measured = async (rows, selection, thresholds = POLICY) =>
  measure(await loader.load(csvOf(rows)), selection, thresholds, quietly);
const histogramOf = (groups) =>
  Object.entries(groups).map(([size, count]) => ({ size: Number(size), groups: count }));

test('statistics come from a histogram alone', () => {
  expect(statisticsOf(histogramOf({ 1: 2, 4: 2, 10: 1 }), 5)).toEqual({
    total: 20,
    classes: 5,
    minK: 1,
    unique: 2,
    belowK: 10,
    averageRisk: 0.25,
    highestRisk: 1,
  });
  expect(() => statisticsOf([], 5)).toThrow('empty histogram');
});

test('no band of the histogram straddles k', () => {
  const bands = bandsOf(histogramOf({ 6: 1, 7: 2, 12: 1 }), 7).slice(3);
  expect(bands.map(({ from, to, members }) => [from, to, members])).toEqual([
    [5, 6, 6],
    [7, 9, 14],
    [10, 19, 12],
  ]);
});

test.each([
  [{ 5: 3 }, undefined, 'clear'],
  [{ 5: 3 }, 2, 'clear'],
  [{ 5: 3 }, 1, 'elevated'],
  [{ 4: 1, 5: 3 }, undefined, 'elevated'],
  [{ 2: 50 }, undefined, 'elevated'],
  [{ 1: 1, 2: 1, 12: 1 }, undefined, 'critical'],
  [{ 1: 1, 2: 1, 13: 1 }, undefined, 'elevated'],
])('groups of %j with l = %s are %s', (groups, distinctL, verdict) => {
  expect(verdictOf({ ...statisticsOf(histogramOf(groups), 5), distinctL }, POLICY)).toBe(verdict);
});

test('a share is never rounded to nobody or to everyone', () => {
  expect([0, 1e-6, 0.031, 0.71, 0.9999, 1].map(percent)).toEqual([
    '0%',
    '<0.1%',
    '3.1%',
    '71%',
    '>99%',
    '100%',
  ]);
});

test('values are text, and an empty cell is one of its own', async () => {
  const rows = [['zip', 'sex'], ...['01234', '1234', '1234.0', '', '', 'NULL'].map((zip) => [zip, 'f'])];
  expect(await measured(rows, { quasiIdentifiers: [0, 1] })).toMatchObject({
    classes: 5,
    unique: 4,
    emptyCells: [{ column: 'zip', cells: 2 }],
  });
});

test('very large groups are counted as exactly as small ones', async () => {
  const rows = [['town', 'sex'], ...times(1500, ['Hull', 'f']), ...times(1024, ['Hull', 'm']), ['York', 'f']];
  const { histogram } = await measured(rows, { quasiIdentifiers: [0, 1] });
  expect(histogram).toEqual([1, 1024, 1500].map((size) => ({ size, groups: 1, members: size })));
});

test('ten visits by one patient are not a crowd', async () => {
  const rows = [['patient_id', 'town'], ...times(10, ['p', 'Hull']), ...times(5, (at) => [`q${at}`, 'York'])];
  const byRow = await measured(rows, { quasiIdentifiers: [1] });
  expect(byRow.verdict).toBe('clear');
  expect(warningsOf(byRow).join()).toContain('patient_id repeats');
  const byPerson = await measured(rows, { quasiIdentifiers: [1], person: 0 });
  expect(byPerson).toMatchObject({ rows: 15, people: 6, minK: 1, unique: 1, belowK: 1, verdict: 'elevated' });
  expect(headlineOf(byPerson)).toBe('1 of these 6 people can be singled out');
});

test('a date is one value however it is spelled', async () => {
  const spellings = [
    '1980-03-14',
    '14/03/1980',
    '14.03.1980',
    '14 Mar 1980',
    '"March 14, 1980"',
    '1980/03/14',
  ];
  expect(
    await measured([['born'], ...spellings.map((date) => [date])], { quasiIdentifiers: [0] }),
  ).toMatchObject({
    minK: 6,
    notes: [],
  });
});

test('spellings that may or may not be the same value are pointed out by line', async () => {
  const rows = [
    ['born', 'sex'],
    ['1980-03-04', 'female'],
    ['1980-03-04', 'female'],
    ['03/04/1980', 'Female'],
  ];
  const { classes, notes } = await measured(rows, { quasiIdentifiers: [0, 1] });
  expect(classes).toBe(2);
  expect(notes).toEqual([
    expect.stringMatching(/^born .* line 4 could have its day or its month first/),
    expect.stringMatching(/^sex .* letter case.* line 4/),
  ]);
});

test('every count agrees with a plain count of the rows', async () => {
  const cell = (values) => fc.nat(values - 1).map((number) => `v${number}`);
  const table = fc.array(fc.tuple(cell(2), cell(5), cell(3), cell(3), cell(12)), {
    minLength: 1,
    maxLength: 80,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(table, fc.boolean(), fc.integer({ min: 2, max: 4 }), async (rows, hasPerson, k) => {
      const who = (row) => (hasPerson ? row[4] : row);
      const count = (columns) => {
        const groups = [...groupBy(rows, (row) => String(columns.map((at) => row[at]))).values()];
        const size = (group) => new Set(group.map(who)).size;
        const below = (floor) => size(groups.filter((group) => size(group) < floor).flat());
        return {
          groups,
          figures: { minK: Math.min(...groups.map(size)), unique: below(2), belowK: below(k) },
        };
      };
      const selection = { quasiIdentifiers: [0, 1, 2], sensitive: 3, person: hasPerson ? 4 : undefined };
      const result = await measured([[...'abcde'], ...rows], selection, { ...POLICY, k });
      const { groups, figures } = count([0, 1, 2]);
      const distinctL = Math.min(...groups.map((group) => new Set(group.map((row) => row[3])).size));
      expect(result).toMatchObject({
        ...figures,
        classes: groups.length,
        distinctL,
        total: new Set(rows.map(who)).size,
      });
      for (const [at, column] of [...'abc'].entries())
        expect(result.withoutColumn).toContainEqual({ column, ...count([0, 1, 2].toSpliced(at, 1)).figures });
      expect(JSON.stringify(result)).not.toMatch(/v\d/);
    }),
    { numRuns: 60 },
  );
});

test('rows share a code exactly when they agree, however many values the columns have', () => {
  const cardinalities = fc.array(fc.constantFrom(1, 2, 7, 50_000), { maxLength: 6 });
  fc.assert(
    fc.property(
      cardinalities,
      fc.array(fc.array(fc.nat(2), { minLength: 6, maxLength: 6 })),
      (sizes, rows) => {
        const keys = sizes.map((cardinality, at) => ({
          cardinality,
          codes: Int32Array.from(rows, (row) => (row[at] * 24_999) % cardinality),
        }));
        const { codes, cardinality } = groupRows(keys, rows.length);
        const texts = rows.map((_, row) => String(keys.map((key) => key.codes[row])));
        expect([...codes].map((code) => codes.indexOf(code))).toEqual(
          texts.map((text) => texts.indexOf(text)),
        );
        expect(cardinality).toBe(new Set(texts).size);
      },
    ),
  );
});
