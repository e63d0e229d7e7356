import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { createLoader, csvOf, quietly, times } from '@/test/tables';
import { seeded, subjectFor } from '@/test/warehouse';
import { describeStep } from '../ladders/steps';
import { mitigate, readLadders } from '../mitigate';
import { readCombinations } from './combinations';
import { compareFixes } from './compare-fixes';
import { countLadders } from './count-ladders';
import { describeComparison } from './describe-fix';

const instance = await DuckDBInstance.create(':memory:');
const connection = await instance.connect();
const loader = await createLoader();
afterAll(() => {
  instance.closeSync();
  loader.close();
});

const skewed = (pick, limit) => Math.min(pick(limit), pick(limit));
const day = (pick) => `${1950 + skewed(pick, 35)}-0${1 + pick(4)}-1${pick(3)}`;
const zip = (pick) => `${1 + skewed(pick, 3)}${pick(2)}${skewed(pick, 3)}${pick(2)}${pick(2)}`;
const COLUMNS = [
  ['zip_code', 'VARCHAR', zip],
  ['birth_date', 'DATE', day],
  ['gender', 'VARCHAR', (pick) => 'fm'[pick(2)]],
  ['hire_date', 'DATE', day],
  ['work_zip_code', 'VARCHAR', zip],
  ['marital_status', 'VARCHAR', (pick) => ['single', 'married'][pick(2)]],
];

const RACES = ['a', 'b', 'Other', 'c', '', 'd', 'e', 'f'];
const VARIED = [
  ['age', 'INTEGER', (pick) => (pick(100) ? 18 + skewed(pick, 75) : 999)],
  ['salary', 'INTEGER', (pick) => (pick(20) ? 20_000 + skewed(pick, 150_000) : '')],
  ['race', 'VARCHAR', (pick) => RACES[Math.min(skewed(pick, 8), pick(8))]],
  ['dose', 'DOUBLE', (pick) => pick(900) / 1e6],
  ['balance', 'DECIMAL(12, 2)', (pick) => (pick(900_000) - 600_000) / 100],
  ['birth_year', 'INTEGER', (pick) => 1940 + pick(65)],
  ['latitude', 'DOUBLE', (pick) => ([42_300, -33_900][pick(2)] + pick(90)) / 1_000],
  ['home_zip_code', 'VARCHAR', (pick) => `SW${pick(2)}A ${pick(3)}${'AB'[pick(2)]}${'XY'[pick(2)]}`],
  ['children', 'INTEGER', (pick) => skewed(pick, 4)],
  ['gain', 'INTEGER', (pick) => (pick(10) ? 0 : pick(40_000))],
  ['seen_at', 'TIMESTAMP', (pick) => `${day(pick)} 0${pick(9)}:30:00`],
  ['wealth', 'BIGINT', (pick) => pick(5_000) * 10 ** (4 + pick(8))],
  ['debt', 'DOUBLE', (pick) => -1 - pick(300) / 10],
];
const TYPES = { VARCHAR: 'string', DATE: 'date', TIMESTAMP: 'date' };

async function generate(seed, own = COLUMNS.slice(0, 2 + (seed % 5))) {
  const pick = seeded(seed * 7_919);
  const people = times(150 + pick(250), (id) => [id, ...own.map(([, , draw]) => draw(pick))]);
  const rows = [...people, ...times(100, () => people[pick(people.length)])].map((row) => [
    ...row,
    `illness${pick(4)}`,
  ]);
  const columns = [['patient_id', 'INTEGER'], ...own, ['diagnosis', 'VARCHAR']];
  await connection.run(`CREATE OR REPLACE TABLE generated (${columns.map(([name, type]) => `${name} ${type}`)});
    INSERT INTO generated VALUES ${rows.map((row) => `(${row.map((cell) => `NULLIF('${cell}', '')`)})`)}`);
  const question = {
    columns: own.map(([name]) => name),
    person: pick(2) ? 'patient_id' : null,
    sensitive: pick(2) ? 'diagnosis' : null,
  };
  return {
    subject: subjectFor(
      'duckdb:generated',
      columns.map(([name, type]) => `${name}:${TYPES[type] ?? 'number'}`).join(', '),
      question,
    ),
    csv: csvOf([columns.map(([name]) => name), ...rows]),
    selection: {
      quasiIdentifiers: own.map((_, at) => at + 1),
      person: question.person ? 0 : undefined,
      sensitive: question.sensitive ? own.length + 1 : undefined,
    },
    measure: { k: 2 + pick(9), maxSuppression: [0, 0.04, 0.1][pick(3)] },
  };
}

const countInDuckDb = async (query) =>
  readCombinations((await connection.runAndReadAll(query.sql)).getRows(), query);

async function compare(subject, draft) {
  let scans = 0;
  const count = (query) => {
    scans++;
    return countInDuckDb(query);
  };
  const comparison = await compareFixes(subject, count, parsePolicy(draft, 'The policy'));
  expect(comparison.queries).toBe(scans);
  return comparison;
}

const RUNS = Number(process.env.FUZZ_RUNS ?? 1);

test.each(times(2 * RUNS, (at) => at + 1))(
  "on table %i each kind of column has the file's ladder",
  async (seed) => {
    const { subject, csv, selection } = await generate(seed, [...VARIED, ...COLUMNS.slice(0, 3)]);
    const file = await readLadders(await loader.load(csv), { selection, hierarchies: new Map() }, quietly);
    expect(await countLadders(subject, countInDuckDb)).toEqual(
      file.ladders.map((ladder) => ladder.map(({ step, loss }) => ({ step, loss: expect.closeTo(loss, 6) }))),
    );
  },
);

test.each([
  ...times(10 * RUNS, (at) => [at + 1, undefined]),
  ...times(13 * RUNS, (at) => [at + 1, times(2 + (at % 3), (next) => VARIED[(at + next) % VARIED.length])]),
])(
  "on table %i it finds the file's fixes in at most 10 scans, with the measurement",
  async (seed, columns) => {
    const { subject, csv, selection, measure } = await generate(seed, columns);
    const { fixes, isOptimal, queries } = await compare(subject, { measure });
    const request = {
      ...parsePolicy({ measure }, 'The policy').measure,
      selection,
      hierarchies: new Map(),
      pins: new Map(),
    };
    const file = await mitigate(await loader.load(csv), request, quietly);
    const stepsOf = ({ levels }) => levels.map((level, at) => file.columns[at].steps[level]);
    const released = file.tradeOffs.filter((fix) => stepsOf(fix).some((step) => step !== 'dropped'));

    expect([isOptimal, queries + 1 <= 10]).toEqual([true, true]);
    expect(fixes.map((fix) => [fix.steps.map(describeStep), fix.minK, fix.suppressed, fix.utility])).toEqual(
      released.map((fix) => [stepsOf(fix), fix.minK, fix.suppressedRows, expect.closeTo(fix.utility, 9)]),
    );
  },
);

test('the number of queries in all includes the measurement', async () => {
  const comparison = await compare((await generate(5)).subject, {});
  expect(comparison.queries).toBe(2);
  expect(describeComparison(comparison)).toContain('3 queries in all');
});

test('the budget is never passed, and a search that it cuts short says so', async () => {
  const { subject } = await generate(4);
  const { fixes, isOptimal, queries } = await compare(subject, { warehouse: { queryBudget: 2 } });
  expect([queries, isOptimal, fixes.length > 0]).toEqual([2, false, true]);
  await expect(compare(subject, { warehouse: { queryBudget: 1 } })).rejects.toThrow('at least 2 queries');
});

test('with too many combinations to list, it comes near the best and does not claim to have it', async () => {
  const { subject } = await generate(9);
  const [exact, greedy] = [
    await compare(subject, {}),
    await compare(subject, { measure: { searchLimit: 10 } }),
  ];
  expect([greedy.isOptimal, greedy.queries + 1 <= 10]).toEqual([false, true]);
  expect(greedy.fixes[0].entropyLoss).toBeLessThan(1.1 * exact.fixes[0].entropyLoss);
});
