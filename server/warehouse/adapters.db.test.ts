import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { measure } from '@/engine/risk/measure';
import { histogramSql } from '@/engine/risk/warehouse/histogram-sql';
import { riskOf } from '@/engine/risk/warehouse/risk';
import { SqlChecker } from '@/server/sources/sql/sql-checker';
import { ENGINES, freePort } from '@/test/engines';
import { createScratch } from '@/test/scratch';
import { createLoader, csvOf, quietly, times } from '@/test/tables';
import { seeded, sizesBy, subjectFor, VISIT_COLUMNS, visits } from '@/test/warehouse';
import { parseAddress } from './address';
import { GuardedWarehouse } from './guarded-warehouse';

const checker = new SqlChecker();
const scratch = createScratch();
afterAll(async () => {
  await checker.close();
  scratch.remove();
});

async function countsAt(
  address,
  subject,
  { steps, timeoutSeconds = 30, sql = histogramSql(subject, steps) } = {},
) {
  const warehouse = new GuardedWarehouse(parseAddress(address), {
    home: scratch.folder,
    timeoutSeconds,
    checker,
  });
  try {
    return await warehouse.counterFor(subject)(sql, subject);
  } finally {
    await warehouse.close();
  }
}

const countAt = async (...asked) =>
  Object.fromEntries((await countsAt(...asked)).map(({ size, groups }) => [size, groups]));

/** People who have moved, rows that name nobody, and a diagnosis in several spellings. */
const pick = seeded(5);
const MOVES = times(200, () => [
  pick(10) ? pick(90) : null,
  `z${pick(9)}`,
  `g${pick(4)}`,
  ['HIV', 'hiv', 'H.I.V.', 'flu', 'N/A', '', null][pick(7)],
]);

describe.each(Object.keys(ENGINES))('%s', (platform) => {
  const { rows, statements } = visits('ward.visits');
  let engine = null;
  const subject = (question, name = 'visits', columns = VISIT_COLUMNS) =>
    subjectFor(`${platform}:${engine.database}.ward.${name}`, columns, question);
  const count = (...asked) => countAt(engine.address, ...asked);

  beforeAll(async () => {
    engine = await ENGINES[platform](scratch.folder);
    await engine.run([
      'CREATE SCHEMA ward',
      ...statements,
      `CREATE TABLE ward.moves AS SELECT * FROM (VALUES ${MOVES.map((row) => `(${JSON.stringify(row).slice(1, -1).replaceAll('"', "'")})`)}) AS given (patient_id, zip_code, gender, diagnosis)`,
      'CREATE VIEW ward."Odd ""one" AS SELECT zip_code AS "a""; DROP--", gender AS "{{ b }}" FROM ward.visits',
      'CREATE VIEW ward.miscast AS SELECT CAST(gender AS INTEGER) AS gender FROM ward.visits',
      'CREATE VIEW ward.endless AS SELECT a.salary + b.salary + c.salary + d.salary AS salary FROM ward.visits a, ward.visits b, ward.visits c, ward.visits d',
    ]);
  }, 600_000);
  afterAll(() => engine?.stop());

  test('it counts rows and people as a plain count does, with null as a value', async () => {
    const columns = ['zip_code', 'gender'];
    const keyOf = (row) => columns.map((name) => row[name]);
    expect(await count(subject({ columns }))).toEqual(sizesBy(rows, keyOf));
    expect(await count(subject({ columns, person: 'patient_id' }))).toEqual(
      sizesBy(rows, keyOf, 'patient_id'),
    );
  });

  test.each(['patient_id', null])(
    'by the person %s, it gives the figures of the same rows in a file',
    async (person) => {
      const question = { columns: ['zip_code', 'gender'], person, sensitive: 'diagnosis' };
      const counts = await countsAt(engine.address, subject(question, 'moves'));
      const loader = await createLoader();
      const table = await loader.load(csvOf([['patient_id', 'zip_code', 'gender', 'diagnosis'], ...MOVES]));
      const selection = { quasiIdentifiers: [1, 2], person: person ? 0 : undefined, sensitive: 3 };
      const file = await measure(table, selection, DEFAULT_POLICY.measure, quietly).finally(loader.close);
      expect(file.belowL).toBeGreaterThan(0);
      expect(file).toMatchObject(riskOf({ ...question, counts }, DEFAULT_POLICY.measure));
    },
  );

  test.each([
    ['zip_code', { kind: 'prefix', length: 3 }, (zip) => zip?.slice(0, 3)],
    ['birth_date', { kind: 'date', unit: 'day' }, (day) => day],
    ['birth_date', { kind: 'date', unit: 'month' }, (day) => day.slice(0, 7)],
    ['birth_date', { kind: 'date', unit: 'year' }, (day) => day.slice(0, 4)],
    ['birth_date', { kind: 'date', unit: 'decade' }, (day) => day.slice(0, 3)],
    ['salary', { kind: 'band', width: 10_000 }, (salary) => Math.floor(salary / 10_000)],
  ])('it makes %s coarser by %j', async (name, step, coarsen) => {
    expect(await count(subject({ columns: [name] }), { steps: [step] })).toEqual(
      sizesBy(rows, (row) => [coarsen(row[name])]),
    );
  });

  test('names stay names', async () => {
    const columns = ['a"; DROP--', '{{ b }}'];
    const odd = {
      ...subject({ columns: ['gender'] }, 'Odd "one'),
      columns: columns.map((name) => ({ name })),
    };
    expect(await count(odd)).toEqual(sizesBy(rows, (row) => [row.zip_code, row.gender]));
  });

  test("a failure names its cause, and never the engine's own words, which may quote a cell", async () => {
    const causeOf = (asked) =>
      count(asked).then(
        () => 'It was counted.',
        ({ message }) => message,
      );
    expect(await causeOf(subject({ columns: ['gender'] }, 'nothing'))).toContain('no such table');
    expect(await causeOf(subject({ columns: ['shoe'] }, 'visits', 'shoe'))).toMatch(
      /lacks one of these columns|no such table/,
    );
    const leak = await causeOf(subject({ columns: ['gender'] }, 'miscast'));
    expect([leak.includes('could not'), leak.includes('gender-')]).toEqual([true, false]);
  });

  test('a query that takes too long is given up', async () => {
    // PGlite cannot be interrupted, so it gets no time at all in place of an endless query.
    const [name, timeoutSeconds] =
      platform === 'postgres' && engine.isEmbedded ? ['visits', 0.001] : ['endless', 1];
    await expect(count(subject({ columns: ['salary'] }, name), { timeoutSeconds })).rejects.toThrow(
      'no answer within',
    );
  });
});

test('a refused query opens no connection, and a warehouse that is not there is named as such', async () => {
  const address = `postgres://user:hunter2@127.0.0.1:${await freePort()}/db`;
  const subject = subjectFor('postgres:db.ward.visits', VISIT_COLUMNS, { columns: ['gender'] });
  await expect(countAt(address, subject, { sql: 'SELECT gender FROM ward.visits' })).rejects.toThrow(
    'The guard refused',
  );
  await expect(countAt(address, subject)).rejects.toThrow(
    'The warehouse could not be reached (ECONNREFUSED).',
  );
  await expect(countAt(`duckdb:${scratch.folder}/none.duckdb`, subject)).rejects.toThrow('none.duckdb');
});

test.each([
  'mysql://u:hunter2@h/db',
  'postgres://u:hunter2/x@h/db',
  'postgres://u:1#hunter2@h/db',
  'postgres://u:1?hunter2@h/db',
  'hunter2',
])('the address %s is refused without being repeated', (address) => {
  expect(() => parseAddress(address)).toThrow('not the address of a warehouse');
  expect(() => parseAddress(address)).not.toThrow('hunter2');
});
