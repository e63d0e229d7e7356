import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, test } from 'vitest';
import { groupBy } from '@/engine/base/collections';
import { parsePolicy } from '@/engine/policy/policy';
import { seeded, subjectFor, VISIT_COLUMNS, visits } from '@/test/warehouse';
import { readCombinations } from './combinations';
import { compareFixes } from './compare-fixes';
import { readCounts } from './counts';
import { histogramSql } from './histogram-sql';
import { riskOf } from './risk';

const instance = await DuckDBInstance.create(':memory:');
const connection = await instance.connect();
afterAll(() => instance.closeSync());

const count = async (sql, asked) => readCounts((await connection.runAndReadAll(sql)).getRows(), asked);
const countEach = async (query) =>
  readCombinations((await connection.runAndReadAll(query.sql)).getRows(), query);
const pick = seeded(2026);

/** Groups of at least k that hold this many people between them. */
function crowds(people, k) {
  const size = k + pick(6);
  return people < 2 * size + k ? [people] : [size, ...crowds(people - size, k)];
}

// Each threshold, with the last case on one side of it and the first on the other.
const SIDES = [
  ['the smallest group reaches k', 'clear', (k) => ({ sizes: [k, ...crowds(40, k)] })],
  ['it is one short', 'elevated', (k) => ({ sizes: [k - 1, ...crowds(40, k)] })],
  [
    'a fifth are in small groups, and one is unique',
    'critical',
    (k) => ({ sizes: [1, ...Array(5).fill(2), ...crowds(44, k)] }),
  ],
  ['just under a fifth are', 'elevated', (k) => ({ sizes: [1, ...Array(5).fill(2), ...crowds(45, k)] })],
  [
    'all are in small groups, and one is unique',
    'critical',
    () => ({ sizes: [1, ...Array(3 + pick(9)).fill(2)] }),
  ],
  ['all are, and nobody is unique', 'elevated', () => ({ sizes: Array(3 + pick(9)).fill(2) })],
  ['each group has two sensitive values', 'clear', (k) => ({ sizes: crowds(40, k), alike: 0 })],
  ['one group has a single one', 'elevated', (k) => ({ sizes: crowds(40, k), alike: 1 })],
];
const CASES = SIDES.flatMap(([name, verdict, shapeOf]) =>
  [3, 5, 5, 10].flatMap((k) => ['rows', 'people'].map((unit) => ({ name, verdict, k, unit, ...shapeOf(k) }))),
);

test.each(CASES)('$verdict when $name (k = $k, by $unit)', async ({ verdict, k, unit, sizes, alike }) => {
  // With several rows each, people would pass for a crowd if rows were counted.
  const rows = sizes.flatMap((size, group) =>
    Array.from(
      { length: size },
      (_, member) =>
        `(${group * 1000 + member}, 'zip${group >> 1}', 'g${group & 1}', 'd${group < alike ? 0 : member % 2}')`,
    ).flatMap((row) => Array(unit === 'people' ? 1 + pick(12) : 1).fill(row)),
  );
  await connection.run(
    `CREATE OR REPLACE TABLE cases AS FROM (VALUES ${rows}) AS given (patient_id, zip_code, gender, diagnosis)`,
  );
  const question = {
    columns: ['zip_code', 'gender'],
    person: unit === 'people' ? 'patient_id' : null,
    sensitive: alike === undefined ? null : 'diagnosis',
  };
  const counts = await count(histogramSql(subjectFor('duckdb:cases', VISIT_COLUMNS, question)), question);
  expect(riskOf({ ...question, counts }, { k, l: 2, criticalShare: 0.2 })).toMatchObject({
    verdict,
    minK: Math.min(...sizes),
    classes: sizes.length,
    total: sizes.reduce((a, b) => a + b),
  });
});

const { rows, statements } = visits('visits');
await connection.run(statements.join(';'));
const columns = ['zip_code', 'birth_date', 'gender'];
const subject = subjectFor('duckdb:visits', VISIT_COLUMNS, { columns, person: 'patient_id' });

test('the first fix is the best of all, and its figures are those of the rows themselves', async () => {
  const prefixes = [5, 4, 3, 2, 1, 0].map(
    (length) => (zip) => (length === 0 ? '*' : (zip?.slice(0, length) ?? null)),
  );
  const ladders = [
    prefixes,
    [10, 7, 4, 3, 0].map((length) => (day) => day.slice(0, length)),
    [(gender) => gender, () => '*'],
  ];
  function tally(name, coarsen) {
    const counts = new Map();
    for (const row of rows) counts.set(coarsen(row[name]), (counts.get(coarsen(row[name])) ?? 0) + 1);
    return counts;
  }
  const lossOf = (steps) =>
    columns.reduce((sum, name, at) => {
      const [fine, coarse] = [tally(name, (value) => value), tally(name, steps[at])];
      return rows.reduce(
        (bits, row) => bits - Math.log2(fine.get(row[name]) / coarse.get(steps[at](row[name]))),
        sum,
      );
    }, 0);
  const passes = (steps) => {
    const groups = groupBy(rows, (row) => JSON.stringify(columns.map((name, at) => steps[at](row[name]))));
    const small = [...groups.values()].filter(
      (group) => new Set(group.map((row) => row.patient_id)).size < 5,
    );
    return small.flat().length <= 0.04 * rows.length;
  };
  const all = ladders.reduce(
    (before, ladder) => before.flatMap((steps) => ladder.map((step) => [...steps, step])),
    [[]],
  );
  const least = Math.min(...all.filter(passes).map(lossOf));

  const { fixes, isOptimal, queries } = await compareFixes(subject, countEach, parsePolicy({}, 'The policy'));
  expect([isOptimal, queries]).toEqual([true, 2]);
  expect(fixes[0].entropyLoss).toBeCloseTo(least, 6);
  expect(fixes[0].utility).toBeCloseTo(1 - least / lossOf(all.at(-1)), 9);
  expect(fixes.every(({ minK, suppressed }) => minK >= 5 && suppressed <= 36)).toBe(true);
});
