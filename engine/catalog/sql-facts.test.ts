import { expect, test } from 'vitest';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { brief, catalogOfView } from '@/test/sql';

const TABLES = { t: 'id, a, b', u: 'id, c', n: 's, s.x, doc' };
const factsOf = (sql, platform = 'duckdb') =>
  [...catalogOfView(platform, sql, TABLES).sqlFacts.values()][0][0];

test.each([
  [
    'select a::decimal(10, 2) as x, try_cast(b as varchar(5)) as y, id from t',
    ['decimal(10, 2)', 'varchar(5)', null],
  ],
  ['with q as (select a::int[] as x, b::timestamptz + 1 as y from t) select * from q', ['array(int)', null]],
  ['select a::int as x, a::int as y from t union all select null, c::text from u', ['int', null]],
  ['select a::struct(p int, q text) as x from t', ['struct(p int, q text)']],
])('the casts of %s declare types', (sql, types) => {
  expect(factsOf(sql).outputs.map(({ declaredType }) => declaredType)).toEqual(types);
});

test('the fields that are read and built are known, whether or not the catalog lists them', () => {
  const { fieldReads, outputs } = factsOf(
    "select {'p': z.s.x, 'q': {'r': doc.k.l}} as built, doc['m'] as y from (select * from n) z",
  );
  expect(fieldReads.map(({ column, path }) => `${brief(column)} ${path}`)).toEqual([
    'n.s x',
    'n.doc k',
    'n.doc k,l',
    'n.doc m',
  ]);
  expect(outputs.map(({ fields }) => fields())).toEqual([['p', 'q', 'q.r'], null]);
});

test.each([
  ['postgres', 'select a, u.c, id from t join u using (id)', ['a ambiguous u']],
  ['postgres', 'select t.a from t where exists (select 1 from u where c = b)', ['b captured u']],
  ['postgres', 'select z.x from (select *, 1 as x from t) z', ['x ambiguous t']],
  ['duckdb', 'select z.x from (select *, 1 as x from t) z', ['x captured t']],
  ['duckdb', 'select z.x from (select 1 as x, * from t) z', []],
  ['duckdb', 'select a + 1 as x, x * 2 as y from t order by y', ['x captured t']],
  ['duckdb', 'select a from t, (select c from u) z', []],
])('in %s, a new column could change the names of %s', (platform, sql, expected) => {
  const rivals = factsOf(sql, platform).bareNames.flatMap(({ name, rivals }) =>
    rivals.map(({ table, effect }) => `${name} ${effect} ${table.name}`),
  );
  expect(rivals).toEqual(expected);
});

test.each([
  ['select id from t, u', 'ambiguities', ['id t,u']],
  ['select gone from t, u', 'missing', ['gone t,u']],
  ['select month from t', 'missing', ['month t']],
  ['select b from (select a from t)', 'missing', ['b ']],
  ['select * exclude (gone) from t', 'missing', ['gone t']],
  ['select a from t join u using (b)', 'missing', ['b u']],
])('%s has %s', (sql, list, expected) => {
  expect(factsOf(sql)[list].map(({ name, tables }) => `${name} ${tables.map(brief)}`)).toEqual(expected);
});

test.each([
  ['select a from t order by b limit 1', 'select a from t order by b desc limit 1'],
  ['select a from t order by b limit 1', 'select a from t order by b nulls first limit 1'],
  ['select a from t limit 1', 'select a from t offset 1'],
  ['select a from t limit 5', 'select a from t limit 5%'],
  ['select distinct on (a) b from t order by a, id', 'select distinct on (a) b from t order by a, id desc'],
  [
    'select a from t union all select c from u order by 1 limit 1',
    'select a from t union all select c from u order by 1 limit 2',
  ],
  ['select a from t group by a, b', 'select a from t group by rollup (a, b)'],
  ['select a from t left join u on t.id = u.id', 'select a from u left join t on t.id = u.id'],
  ['select a from t semi join u on t.id = u.id', 'select a from t anti join u on t.id = u.id'],
  ['select a from t join u on t.id >= u.id', 'select a from t asof join u on t.id >= u.id'],
  ['select a from t', 'select a from t, u'],
  ['select a from t', 'select a from t, unnest(b) z (e)'],
  ['select a from t tablesample (5 percent)', 'select a from t tablesample (6 percent)'],
  ['select count(*) as x from t', 'select count(*) as x from u'],
])('%s has other rows than %s', (...queries) => {
  const [a, b] = queries.map((sql) =>
    factsOf(sql).rowSteps.map(createCanonicalizer(({ table, name }) => `${table.name}.${name}`)),
  );
  expect(a.sort()).not.toEqual(b.sort());
});

test.each([
  ['select x.a from t x join t y on x.id = y.b', 'select y.a from t x join t y on x.id = y.b'],
  ['select x.a from t x join t y on x.id = y.b', 'select x.a from t x join t y on y.id = x.b'],
  [
    'select s from (select sum(a) over () s, id from t) where id > 1',
    'select s from (select sum(a) over () s, id from t where id > 1)',
  ],
])('%s takes its value from other rows than %s', (...queries) => {
  const [a, b] = queries
    .map((sql) => factsOf(sql))
    .map(({ outputs, rowSteps }) => [...outputs[0].marks(), ...rowSteps].map(createCanonicalizer()).sort());
  expect(a).not.toEqual(b);
});
