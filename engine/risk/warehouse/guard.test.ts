import { afterAll, describe, expect, test } from 'vitest';
import { DATE_STEPS } from '@/engine/risk/ladders/steps';
import { SqlChecker } from '@/server/sources/sql/sql-checker';
import { combinationsQuery } from './combinations';
import { histogramSql, probeSql } from './histogram-sql';

const checker = new SqlChecker();
afterAll(() => checker.close());

const verdict = (sql, grammar = 'duckdb') => checker.guard(sql, { grammar, identifiers: ['member_id'] });
const over = (inner, outer = 'n, COUNT(*) AS c', rest = 'GROUP BY n') =>
  `SELECT ${outer} FROM (${inner}) g ${rest}`;
const counted = (rest = 'FROM t GROUP BY zip') => `SELECT COUNT(*) AS n ${rest}`;

const GRAMMARS =
  'duckdb postgresql snowflake bigquery redshift databricks spark hive trino athena mysql tsql oracle sqlite clickhouse teradata generic';
const RARE = { kind: 'rare', share: 0.01, minRows: 7 };
const STEPS = [
  { kind: 'keep' },
  { kind: 'prefix', length: 3 },
  { kind: 'band', width: 5 },
  { kind: 'band', width: 0.1 },
  ...DATE_STEPS,
];

test.each(GRAMMARS.split(' '))(
  'in %s it admits every query that we build, whatever the names',
  async (grammar) => {
    const columns = [
      'zip',
      'a"b]',
      "c'; DROP TABLE t; --",
      '{{ x }}',
      'select',
      'd.e',
      '/* f */',
      'straße',
    ].map((name) => ({ name, isText: true }));
    const subject = {
      grammar,
      columns,
      relation: ['my schema', 'a"table'],
      person: { name: 'member_id', isText: true },
      sensitive: { name: 'x y', isText: true },
    };
    expect(await verdict(histogramSql(subject, STEPS), grammar)).toBeNull();
    expect(await verdict(probeSql('s.t'), grammar)).toBeNull();
    for (const roles of [{}, { person: null }, { sensitive: null }, { person: null, sensitive: null }]) {
      const asked = { ...subject, ...roles };
      expect(await verdict(histogramSql(asked), grammar)).toBeNull();
      expect(await verdict(combinationsQuery(asked, [STEPS, [RARE], []]).sql, grammar)).toBeNull();
    }
  },
);

describe.each(['duckdb', 'postgresql', 'snowflake'])('in %s it refuses', (grammar) => {
  test.each([
    ['a projection', 'SELECT zip FROM t', 'not a histogram'],
    ['the groups themselves', 'SELECT zip, COUNT(*) FROM t GROUP BY zip', 'not a histogram'],
    ['a column inside', over('SELECT zip, COUNT(*) AS n FROM t GROUP BY zip'), 'selects a column'],
    ['a column under the name of the count', over('SELECT zip AS n FROM t GROUP BY zip'), 'selects a column'],
    ['a star', over(counted(), '*'), 'selects a column'],
    ['a column outside', over(counted(), 'zip, COUNT(*)', 'GROUP BY zip'), 'selects a column'],
    ['a key of the table', over(counted('FROM t GROUP BY zip, "Member_ID"')), 'identifies a row'],
    ['a key inside a ladder', over(counted('FROM t GROUP BY CAST(member_id AS DATE)')), 'identifies a row'],
    ['a row id', over(counted('FROM t GROUP BY ctid')), 'identifies a row'],
    ['a JOIN', over(counted('FROM t JOIN u ON t.a = u.a GROUP BY zip')), 'JOIN'],
    ['a comma join', over(counted('FROM t, u GROUP BY zip')), 'JOIN'],
    ['a JOIN outside', over(counted(), undefined, 'CROSS JOIN t GROUP BY n'), 'JOIN'],
    ['a WHERE', over(counted("FROM t WHERE email = 'a' GROUP BY zip")), 'WHERE'],
    ['a WHERE outside', over(counted(), undefined, 'WHERE n = 1 GROUP BY n'), 'WHERE'],
    ['a HAVING', over(counted("FROM t GROUP BY zip HAVING zip = '1'")), 'HAVING'],
    [
      'a filtered count',
      over('SELECT COUNT(*) FILTER (WHERE a = 1) AS n FROM t GROUP BY zip'),
      'other than COUNT',
    ],
    [
      'a count of a condition',
      over('SELECT COUNT(DISTINCT CASE WHEN a = 1 THEN a END) AS n FROM t GROUP BY zip'),
      'other than COUNT',
    ],
    ['a count of values', over('SELECT COUNT(a) AS n FROM t GROUP BY zip'), 'other than COUNT'],
    ['another aggregate', over('SELECT MAX(salary) AS n FROM t GROUP BY zip'), 'other than COUNT'],
    [
      'a sum with a count',
      over('SELECT COUNT(*) + MAX(salary) AS n FROM t GROUP BY zip'),
      'other than COUNT',
    ],
    ['a window', over('SELECT COUNT(*) OVER (PARTITION BY zip) AS n FROM t GROUP BY zip'), 'window'],
    [
      'a subquery in the list',
      over(counted(), 'n, COUNT(*), (SELECT email FROM t LIMIT 1)'),
      'other than COUNT',
    ],
    ['a subquery as the table', over(counted('FROM (SELECT * FROM t) u GROUP BY zip')), 'subquery'],
    ['a comparison as the key', over(counted("FROM t GROUP BY email = 'a'")), 'not a step of a ladder'],
    ['a call as the key', over(counted('FROM t GROUP BY nextval(zip)')), 'not a step of a ladder'],
    [
      'a call inside a ladder',
      over(counted('FROM t GROUP BY CAST(f(zip) AS DATE)')),
      'not a step of a ladder',
    ],
    ['an ordinal', over(counted('FROM t GROUP BY 1')), 'not a step of a ladder'],
    ['a rollup', over(counted('FROM t GROUP BY ROLLUP (zip)')), /ladder|plain GROUP BY/],
    ['no grouping', over(counted('FROM t')), 'plain GROUP BY'],
    ['a row for each group', over(counted(), 'n', ''), 'plain GROUP BY'],
    ['a second statement', `${over(counted())}; DELETE FROM t`, 'second statement'],
    ['a union', `${over(counted())} UNION ALL SELECT salary, 1 FROM t`, 'single SELECT'],
    ['a WITH', `WITH t AS (SELECT 1 AS zip) ${over(counted())}`, 'WITH'],
    ['a table function', over(counted("FROM read_csv('x') GROUP BY zip")), 'table function'],
    ['a sample', over(counted('FROM t TABLESAMPLE SYSTEM (1) GROUP BY zip')), 'does not need'],
    ['a comment', `/*! DELETE */ ${over(counted())}`, 'comment'],
    ['a probe that reads rows', probeSql('t').replace('1 = 0', "email = 'a'"), 'WHERE'],
    ['a probe of a subquery', probeSql('(SELECT f(a) FROM t) u'), 'subquery'],
    ['a write', 'DELETE FROM t', 'single SELECT'],
    ['nonsense', 'SELECT (', 'not parse'],
    ['nothing', '', /single SELECT|not parse/],
  ])('%s', async (_, sql, reason) => {
    expect(await verdict(sql, grammar)).toMatch(reason);
  });
});

test.each([
  ['a value in place of a count', 'COUNT(*) AS row_count', 'MAX(by_size) AS row_count'],
  ['a key in place of the size', 'COUNT(new_person) OVER (PARTITION BY key_1)', 'key_1'],
  ['a filter on the table', 'FROM "t"', `FROM "t" WHERE email = 'a'`],
  ['a filter further out', ') chosen', ") chosen WHERE key_1 = 'a'"],
  ['a join', 'FROM "t"', 'FROM "t", u'],
  ['a file', 'FROM "t"', "FROM 'people.csv'"],
  ["a person's key as the group", '"zip"', 'member_id'],
  ['a condition as the person', '"member_id"', "email = 'a'"],
  ['a further column', ' AS secret', ' AS secret, salary AS group_size'],
  ['a word among the blanks', '|unknown|', '|hiv|'],
  ['one column picked by another', 'CAST("illness"', 'CAST(email'],
])('the query that counts people is refused with %s', async (_, own, other) => {
  const subject = {
    grammar: 'duckdb',
    relation: ['t'],
    columns: [{ name: 'zip' }],
    person: { name: 'member_id' },
    sensitive: { name: 'illness', isText: true },
  };
  expect(histogramSql(subject)).toContain(own);
  expect(await verdict(histogramSql(subject).replace(own, other))).toEqual(expect.any(String));
});

test.each([
  ['a key in place of the size', 'COUNT(DISTINCT person) AS', 'MAX(key_1) AS'],
  ['a key in place of the weight', 'COUNT(*) AS alike', 'key_1 AS alike'],
  ['a value among the combinations', 'combination IN (1)', 'key_1 IN (1)'],
  ['a further condition', 'IN (1) THEN', "IN (1) AND person = 'a' THEN"],
  ['the person as a group', 'THEN key_1', 'THEN person'],
  ['a table in place of the numbers', '(VALUES (1), (2))', '(SELECT salary FROM t)'],
  ['more numbers than anyone could write out', 'IN (1)', 'IN (4000000000)'],
  ['a filter on the table', 'FROM "t"', `FROM "t" WHERE email = 'a'`],
  ["a person's key as the group", '"zip" AS', 'member_id AS'],
  ['a further column', ' AS person', ' AS person, salary AS combination'],
])('the query that counts combinations is refused with %s', async (_, own, other) => {
  const subject = {
    grammar: 'duckdb',
    relation: ['t'],
    columns: [{ name: 'zip' }],
    person: { name: 'member_id' },
  };
  const { sql } = combinationsQuery(subject, [[STEPS[0]], [STEPS[1]]]);
  expect([sql.includes(own), await verdict(sql)]).toEqual([true, null]);
  expect(await verdict(sql.replace(own, other))).toEqual(expect.any(String));
});

test("it refuses a file in a table's place, and what overwhelms the parser, and then goes on working", async () => {
  for (const file of ["'people.csv'", '"data"."parquet"'])
    expect(await verdict(over(counted(`FROM ${file} GROUP BY zip`)))).toContain('a file');
  expect(await verdict(`SELECT ${'('.repeat(50_000)}1${')'.repeat(50_000)}`)).toMatch(/parse/);
  expect(await verdict(over(counted()))).toBeNull();
});
