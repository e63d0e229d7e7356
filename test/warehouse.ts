import { DuckDBInstance } from '@duckdb/node-api';
import { parsePolicy } from '@/engine/policy/policy';
import { describeTable } from '@/engine/risk/warehouse/describe-table';
import { subjectOf } from '@/engine/risk/warehouse/question';
import { catalogOf, table, urn } from './records';

/** Runs statements in a DuckDB file, and returns the last one's rows. */
export async function inDuckDb(path, sql) {
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRowsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** A seeded source of numbers below a limit. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
}

export const VISIT_COLUMNS = 'patient_id:number, zip_code, birth_date:date, salary:number, gender, diagnosis';

/** 900 visits by 300 people, as rows and as a statement that DuckDB, Postgres and Snowflake all take. */
export function visits(relation) {
  const pick = seeded(11);
  const people = Array.from({ length: 300 }, (_, id) => ({
    patient_id: id,
    zip_code: id % 50 === 0 ? null : `0${21 + pick(2)}${pick(3)}${pick(9)}`,
    birth_date: `${1950 + pick(40)}-0${1 + pick(9)}-1${pick(9)}`,
    salary: pick(90_000) - 4_000,
    gender: ['gender-f', 'gender-m'][pick(2)],
  }));
  const rows = Array.from({ length: 900 }, (_, at) => ({
    ...people[at < 300 ? at : pick(300)],
    diagnosis: `illness-${pick(4)}`,
  }));
  const literal = (value) => (typeof value === 'string' ? `'${value}'` : String(value));
  return {
    rows,
    statements: [
      `CREATE TABLE ${relation} AS SELECT patient_id, zip_code, CAST(born AS DATE) AS birth_date, salary, gender, diagnosis
       FROM (VALUES ${rows.map((row) => `(${Object.values(row).map(literal)})`)}) AS given (patient_id, zip_code, born, salary, gender, diagnosis)`,
    ],
  };
}

export function subjectFor(name, columns, question, grammar) {
  const catalog = catalogOf(table(name, columns));
  return subjectOf(
    describeTable({ catalog, policy: parsePolicy({}, 'The policy') }, urn(name)),
    question,
    grammar,
  );
}

/** The sizes of the groups, counted without any SQL, as `{ size: groups }`. */
export function sizesBy(rows, keyOf, person) {
  const groups = new Map();
  for (const [at, row] of rows.entries()) {
    const key = JSON.stringify(keyOf(row));
    groups.set(key, (groups.get(key) ?? new Set()).add(person ? row[person] : at));
  }
  const sizes = {};
  for (const { size } of groups.values()) sizes[size] = (sizes[size] ?? 0) + 1;
  return sizes;
}

/**
 * Every text and date in a DuckDB file, and a search for them. Numbers are left out, since counts are numbers too,
 * and so is whatever `known` holds anyway: a catalog may use the word "other" as well as a cell.
 */
export async function cellsOf(path, known = '') {
  const columns = await inDuckDb(
    path,
    "SELECT table_schema, table_name, column_name FROM information_schema.columns WHERE data_type IN ('VARCHAR', 'DATE', 'TIMESTAMP')",
  );
  const selects = columns.map(
    ([schema, name, column]) => `SELECT "${column}"::VARCHAR FROM "${schema}"."${name}"`,
  );
  const tokensOf = (text) => new Set(text.match(/\d{4}-\d\d-\d\d|Member \d+|[\w@]+(\.com)?/g));
  const ordinary = tokensOf(`${known} high low other open`);
  const cells = (await inDuckDb(path, selects.join(' UNION ')))
    .flat()
    .filter((cell) => cell?.length > 3 && !ordinary.has(cell));
  if (cells.length < 1000) throw new Error('The warehouse has too few cells to search for.');
  return {
    foundIn(text) {
      const tokens = tokensOf(text);
      return cells.filter(
        (cell) => tokens.has(cell) || (cell.includes(' ') && cell.length > 12 && text.includes(cell)),
      );
    },
  };
}
