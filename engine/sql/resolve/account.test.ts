import { parse } from '@polyglot-sql/sdk';
import { describe, expect, test } from 'vitest';
import { reviewChange } from '@/engine/change/review-change';
import { parsePolicy } from '@/engine/policy/policy';
import { lineageReport } from '@/engine/reports/lineage-report';
import { table, urn } from '@/test/records';
import { brief, catalogOfView, catalogWithSql, lineageOf, sqlJob, view } from '@/test/sql';
import { dialectOf } from '../dialects';
import { parseSql } from '../parse/parse-sql';
import { resolveScript } from './resolve-script';

const policy = parsePolicy({ platforms: [{ name: 'snowflake', connected: true }] }, 'The policy');
const verdictsOf = (catalog, columns = ['id', 'a', 'b']) =>
  columns.map(
    (column) =>
      reviewChange(catalog, policy, { asset: urn('db.s.t'), column, change: { kind: 'drop' } }, 0).verdict,
  );

// The parser keeps the path as text, with the column inside it.
const LOSES_B = 'select a:k[b] as x from t';

describe('a name that nothing explains', () => {
  test('puts its column in doubt, and no other', () => {
    const catalog = catalogOfView('snowflake', LOSES_B, { t: 'id, a, b' });
    expect(verdictsOf(catalog)).toEqual(['safe', 'breaking', 'cannot-tell']);
    expect(lineageReport(catalog).unparsed).toEqual([
      {
        asset: urn('db.s.v'),
        reason: 'It names b in a place that was not understood.',
        column: { asset: urn('db.s.t'), column: 'b' },
      },
    ]);
  });

  test('does so even where the catalog states the lineage', () => {
    const catalog = catalogWithSql([
      table('db.s.t', 'id, a, b'),
      view('db.s.v', 'x', LOSES_B, { from: { x: 'db.s.t/a' } }),
    ]);
    expect(verdictsOf(catalog)).toEqual(['safe', 'breaking', 'cannot-tell']);
  });

  test('is no blind spot if no table has such a column, unless a schema is unknown', () => {
    const spotsOf = (t) => catalogOfView('snowflake', LOSES_B, { t }).unparsed.map(({ column }) => column);
    expect([spotsOf('id, a'), spotsOf(null)]).toEqual([[], [undefined]]);
  });
});

describe('what a later parser may add', () => {
  const resolve = (sql, change) => {
    const parsed = parseSql(sql, 'snowflake', (text) => {
      const result = parse(text, 'snowflake');
      change(result.ast[0].select);
      return result;
    });
    const t = { name: 't', columns: ['a', 'b'] };
    const [{ analysis }] = resolveScript(parsed.statements, {
      dialect: dialectOf('snowflake'),
      findTable: () => t,
    });
    return [...analysis.blindSpots, ...analysis.doubts.map(({ name }) => name)];
  };
  const moveWhereTo = (holder) => (select) => {
    holder(select).group_limit = select.where_clause;
    select.where_clause = null;
  };

  test.each([
    ['a select', (select) => select],
    ['a table', (select) => select.from.expressions[0].table],
  ])('an unknown clause of %s is a blind spot', (_, holder) => {
    expect(resolve('select a from t where b', moveWhereTo(holder))).toEqual([
      'Lineage cannot be read from its GROUP LIMIT clause.',
      'b',
    ]);
  });

  test('a clause that it drops leaves its names unexplained', () => {
    expect(
      resolve('select a from t where b', (select) => Object.assign(select, { where_clause: null })),
    ).toEqual(['b']);
  });
});

describe('SQL that cannot be read', () => {
  test.each([
    'select a from t where where',
    'select x from u, (select * from s.t match_recognize (pattern (p) define p as true)) z',
    "execute immediate 'select a from db.s.t where ' || $rest",
  ])('still counts as a reader of the tables that it names: %s', (sql) => {
    expect(verdictsOf(catalogOfView('snowflake', sql, { t: 'id, a, b', u: 'x' }), ['id'])).toEqual([
      'cannot-tell',
    ]);
  });

  test('costs a script only that statement, and says where it is', () => {
    const sql = 'insert into v select id, a, b from t;\n\nfrobnicate v';
    const catalog = catalogWithSql([
      table('db.s.t', 'id, a, b'),
      table('db.s.v', 'id, x, y'),
      ...sqlJob(sql, { outputs: ['db.s.v'] }),
    ]);
    expect([lineageOf(catalog), catalog.unparsed.map(({ reason }) => reason)]).toEqual([
      'id = t.id; x = t.a; y = t.b',
      [
        'Lineage cannot be read from the statement that starts on line 3: No known statement starts at line 3, column 1, near frobnicate.',
      ],
    ]);
  });
});

test("a job breaks without a column that only a condition or its own table's filter names", () => {
  const sql = 'begin if (exists (select 1 from t where a > 0)) then delete from t where b = 1; end if; end';
  const catalog = catalogWithSql([table('db.s.t', 'id, a, b'), ...sqlJob(sql, { outputs: ['db.s.t'] })]);
  expect(verdictsOf(catalog)).toEqual(['safe', 'breaking', 'breaking']);
});

test('USE decides between tables of one name', () => {
  const tables = ['db.s.t', 'db.other.t', 'db.s.v'].map((name) => table(name, 'a'));
  const { edges } = catalogWithSql([
    ...tables,
    ...sqlJob('use schema other; insert into s.v select a from t', { outputs: ['db.s.v'] }),
  ]);
  expect(edges.map(({ from }) => brief(from))).toEqual(['db.other.t.a']);
});

describe('over a table with no schema', () => {
  const tables = { t: 'id, a, b', unknown: null, other: null };

  test.each([
    [
      'select (select max(a) from unknown where id = t.id) as x from t',
      'x < unknown.a | t.a, t.id, unknown.id',
      ['t.a'],
    ],
    ['select z.a from t, (select a from unknown) z', 'a = unknown.a', []],
    ['select p from other where p in (select q from unknown)', 'p = other.p | other.p, unknown.q', []],
    ['select trim(a) as a, upper(a) as x from unknown', 'a < unknown.a; x < unknown.a', []],
    ['select level, month from unknown', 'level = unknown.level; month = unknown.month', []],
  ])('%s', (sql, lineage, doubted) => {
    const catalog = catalogOfView('snowflake', sql, tables);
    expect([lineageOf(catalog), catalog.unparsed.map(({ column }) => brief(column))]).toEqual([
      lineage,
      doubted,
    ]);
  });
});
