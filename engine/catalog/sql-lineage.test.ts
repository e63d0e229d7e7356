import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { aspects, table, urn } from '@/test/records';
import { brief, catalogWithSql, lineageOf, sqlJob, view } from '@/test/sql';

const base = [table('db.s.t', 'id, a, b'), table('db.s.v', 'id, x, y')];
const byJob = (value, platform = 'snowflake') => [
  table(`${platform}:db.s.t`, 'id, a, b'),
  table(`${platform}:db.s.v`, 'id, x, y'),
  ...sqlJob(value, { inputs: [`${platform}:db.s.t`], outputs: [`${platform}:db.s.v`] }),
];
const query = (value) =>
  aspects('urn:li:query:q', {
    queryProperties: { statement: { value } },
    querySubjects: { subjects: [{ entity: urn('db.s.t') }] },
  });

describe("a job's SQL", () => {
  test.each([
    ['insert into v select id, b, a from t', 'id = t.id; x = t.b; y = t.a'],
    ['insert into s.v (y, x) select a, b + 1 from t', 'id; x < t.b; y = t.a'],
    ['create or replace table db.s.v as select a as x from t where b > 0', 'id; x = t.a; y | t.b'],
    ['select a as x from t', 'id; x = t.a; y'],
    [
      'create temp table tmp as select a from t where b > 0; insert into v (x) select a from tmp; drop table tmp',
      'id; x = t.a; y | t.b',
    ],
    ['update v set x = t.a from t where v.id = t.id', 'id; x = t.a; y | t.id'],
    [
      'merge into v using (select * from t) s on v.id = s.id when matched and s.b > 0 then update set x = s.a when not matched then insert (id, y) values (id, s.a + 1)',
      'id = t.id; x = t.a; y < t.a | t.b, t.id',
    ],
    [
      'merge into v using t on v.id = t.id when not matched then insert values (t.id, a, b)',
      'id = t.id; x = t.a; y = t.b | t.id',
    ],
  ])('%s', (sql, expected) => {
    const catalog = catalogWithSql(byJob(sql));
    expect([lineageOf(catalog), catalog.unparsed]).toEqual([expected, []]);
    expect(catalog.edges.every(({ via, origin }) => via.name === 'load' && origin === 'sql')).toBe(true);
  });

  test.each([
    [
      'bigquery',
      'create temp table k (p int64, q int64); insert k select a, b from t; insert v (x, y) select p, q from _session.k',
      'id; x = t.a; y = t.b',
    ],
    [
      'bigquery',
      'declare m int64; set m = (select max(b) from t); insert v (x, y) select a, m from t',
      'id; x = t.a; y < t.b',
    ],
    ['bigquery', 'merge v using t on false when not matched then insert row', 'id = t.id; x = t.a; y = t.b'],
    ['snowflake', 'set m = (select max(b) from t); insert into v (x) select $m', 'id; x < t.b; y'],
    [
      'snowflake',
      'create temp table s.k as select a from t where b > 0; insert into w select a from s.k; insert into v (x) select a from db.s.k',
      'id; x = t.a; y | t.b',
    ],
    [
      'snowflake',
      'create temp table k as select a from t; insert into k select b from t; insert into v (x) select a from k',
      'id; x = t.a, t.b; y',
    ],
    ['redshift', 'create table #k as select a from t; insert into v (x) select a from #k', 'id; x = t.a; y'],
    ['databricks', 'insert overwrite table v partition (id = 1) select a, b from t', 'id; x = t.a; y = t.b'],
    [
      'postgres',
      'insert into v (x) select a from t on conflict (id) do update set y = excluded.x',
      'id; x = t.a; y = t.a',
    ],
  ])('in %s, %s', (platform, sql, expected) => {
    const catalog = catalogWithSql(byJob(sql, platform));
    expect([lineageOf(catalog), catalog.dangling]).toEqual([expected, []]);
  });

  test('keeps its spans where it is reworded for the parser', () => {
    const sql = '-- 😀 insert x\ninsert v (x) select a from t; insert v (y) select b from t';
    const [facts] = catalogWithSql(byJob(sql, 'bigquery')).sqlFacts.values();
    expect(facts.flatMap(({ references }) => references.map(({ span }) => sql.slice(...span)))).toEqual([
      'a',
      'b',
    ]);
  });

  test('that swaps tables is a blind spot', () => {
    const { unparsed } = catalogWithSql(
      byJob('create table w as select a from t; alter table v swap with w'),
    );
    expect(unparsed).toMatchObject([{ reason: expect.stringContaining('swapped or renamed') }]);
  });

  test('may merge by star', () => {
    const sql =
      'merge into v using (select id, a as x from t) s on v.id = s.id when matched then update set *';
    expect(lineageOf(catalogWithSql(byJob(sql, 'databricks')))).toBe('id = t.id; x = t.a; y | t.id');
  });
});

test("a struct's fields keep their lineage through a view that passes it on", () => {
  const catalog = catalogWithSql([
    table('bigquery:db.s.t', 'a, b, device, device.os'),
    view(
      'bigquery:db.s.v',
      'device, device.os, s, s.p, s.q',
      'select device, struct(a as p, b as q) as s from t',
    ),
  ]);
  expect(lineageOf(catalog)).toBe(
    'device = t.device; device.os = t.device.os; s < t.a, t.b; s.p = t.a; s.q = t.b',
  );
});

test("a dbt source that is a wildcard is one asset with BigQuery's sharded table", () => {
  const { assets } = catalogWithSql([table('bigquery:db.s.events', 'a'), table('dbt:db.s.events_*', null)]);
  expect(assets.map(brief)).toEqual(['events']);
});

test('a query entity counts where it writes, and an old one breaks nothing', () => {
  const catalog = catalogWithSql([...base, query('insert into db.s.v (x, y) select a, gone from db.s.t')]);
  expect([lineageOf(catalog), catalog.dangling]).toEqual(['id; x = t.a; y', []]);
  expect(catalogWithSql([...base, query('select a from db.s.t')]).edges).toEqual([]);
});

test("SQL explains the catalog's bare edges, and leaves its other edges", () => {
  const from = { x: 'db.s.t/a', y: 'db.s.t/b as COPY: b', z: 'db.s.t/id' };
  const { edges } = catalogWithSql([
    base[0],
    view('db.s.v', 'x, y, z', 'select a + 1 as x, b as y from t', { from }),
  ]);
  expect(edges.map(({ to, kind, origin, expression }) => [brief(to), kind, origin, expression])).toEqual([
    ['v.x', 'transform', 'sql', 't.a + 1'],
    ['v.y', 'copy', 'catalog', 'b'],
    ['v.z', 'unknown', 'catalog', null],
  ]);
});

test('a partial name means the table that the view is said to read, or else the one beside it', () => {
  const tables = [base[0], table('db.other.t', 'a')];
  const sourceOf = (options) =>
    brief(catalogWithSql([...tables, view('db.s.v', 'a', 'select a from t', options)]).edges[0].from);
  expect([sourceOf({}), sourceOf({ reads: ['db.other.t'] })]).toEqual(['t.a', 'db.other.t.a']);
});

test("a BI tool's query is read in the dialect of its source", () => {
  const catalog = catalogWithSql([
    table('bigquery:db.s.t', 'a, b'),
    view('tableau:v', null, 'select * except (b) from `db.s.t`', { reads: ['bigquery:db.s.t'] }),
  ]);
  expect(lineageOf(catalog, 'tableau:v')).toBe('a = t.a | t.b');
});

test('schemas are inferred along a chain of 1,000 views, whatever their order', () => {
  const views = Array.from({ length: 1000 }, (_, at) =>
    view(`db.s.v${at}`, null, `select * from v${at + 1}`, { reads: [`db.s.v${at + 1}`] }),
  );
  const catalog = catalogWithSql([...views, table('db.s.v1000', 'a')]);
  expect([lineageOf(catalog, 'v0'), catalog.unparsed]).toEqual(['a = v1.a', []]);
});

test('a view over a view that the catalog does not link still finds its columns', () => {
  const catalog = catalogWithSql([
    view('db.s.a', null, 'select * from b'),
    view('db.s.b', null, 'select id from t'),
    base[0],
  ]);
  expect([lineageOf(catalog, 'a'), catalog.unparsed]).toEqual(['id = b.id', []]);
});

test('a column that a reader names is traced through a star over an unknown table', () => {
  const catalog = catalogWithSql([
    view('db.s.stage', null, 'select * from raw'),
    view('db.s.v', null, 'select a from stage'),
  ]);
  expect([lineageOf(catalog, 'stage'), catalog.unparsed.length]).toEqual(['a = raw.a', 1]);
});

test('a dropped join column breaks its reader, and SQL that cannot be read is not checked', () => {
  const reader = view('db.s.v', 'a', 'select a from t where b > 0');
  const baseline = catalogWithSql([base[0], reader]);
  const catalog = catalogWithSql([
    table('db.s.t', 'id, a'),
    reader,
    view('db.s.broken', 'a', 'select a from'),
  ]);
  const { findings, notChecked } = scan({ catalog, baseline, policy: DEFAULT_POLICY });
  expect(findings[0]).toMatchObject({
    detector: 'schema-drift',
    columns: ['b'],
    affected: [{ asset: urn('db.s.v'), column: null }],
  });
  const unread = notChecked.filter(({ reason }) => reason.includes('could not be read'));
  expect(unread.map(({ detector, assets }) => [detector, assets])).toEqual(
    ['pii-regression', 'lineage-break', 'silent-duplicate', 'privacy-convergence', 'join-risk'].map(
      (name) => [name, [urn('db.s.broken')]],
    ),
  );
});
