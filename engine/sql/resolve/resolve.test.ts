import { describe, expect, test } from 'vitest';
import { brief, catalogOfView, lineageOf } from '@/test/sql';

const TABLES = {
  t: 'id, a, b',
  u: 'id, c',
  n: 'id, s, s.x, s.y, items, items.sku, tags',
  unknown: null,
  other: null,
};

const CASES = {
  snowflake: [
    ["select a[0]:k::string as x, ']:y' as y from t", 'x < t.a; y'],
    ["select not a ilike any ('x%', 'y%') as x, b from t", 'x < t.a; b = t.b'],
    ['select column1 as x from (values (1, 2))', 'x'],
    ['select connect_by_root a as x from t connect by b = prior id', 'x < t.a | t.b, t.id'],
    ['select a, b + 1 as d, 7 as k, count(*) as total from t', 'a = t.a; d < t.b; k; total'],
    [
      'with c as (select a as x, b from t), d as (select x * 2 as y, b from c) select y, b as z from d',
      'y < t.a; z = t.b',
    ],
    ['with t as (select a from t where b > 0) select * from t', 'a = t.a | t.b'],
    ['select x from (select a, b from t) as z (x, y)', 'x = t.a | t.b'],
    ['select * exclude (id) replace (a + 1 as a) rename (b as d) from t', 'a < t.a; d = t.b | t.id'],
    ['select * from t join u using (id)', 'id = t.id; a = t.a; b = t.b; c = u.c | t.id, u.id'],
    ['select id from t right join u using (id)', 'id = u.id | t.id, u.id'],
    ['select id from t full join u using (id)', 'id < t.id, u.id | t.id, u.id'],
    ['select u.* from t natural join u', 'id = u.id; c = u.c | t.id, u.id'],
    ['select a from t union all select c + 1 from u', 'a = t.a < u.c'],
    ['select a from t except select c from u', 'a = t.a < u.c'],
    ['select a + 1 as x, x * b as y from t where y > 0', 'x < t.a; y < t.a, t.b | t.a, t.b'],
    ['select b as a, a as x from t', 'a = t.b; x = t.a'],
    ['select sum(a) over (partition by b order by id) as x from t', 'x < t.a, t.b, t.id'],
    ['select a from t qualify row_number() over (partition by b order by id) = 1', 'a = t.a | t.b, t.id'],
    ['select a, max(id) as m from t group by 1 having sum(b) > 0', 'a = t.a; m < t.id | t.a, t.b'],
    ['select a, max(b) as m from t group by all', 'a = t.a; m < t.b | t.a'],
    ['select (select max(c) from u where u.id = t.id) as m from t', 'm < u.c | t.id, u.id'],
    ['select a from t where exists (select * from u where c = b)', 'a = t.a | t.b, u.c'],
    [
      'select f.value:k::string as k, f.index as i from t, lateral flatten(input => t.a) f',
      'k < t.a; i < t.a',
    ],
    ['select value as v from t, table(flatten(b))', 'v < t.b'],
    [
      "select * from t pivot (sum(a) for b in ('x', 'y' as y))",
      "id = t.id; 'x' < t.a, t.b; y < t.a, t.b | t.b, t.id",
    ],
    [
      "select * from t pivot (sum(a) for b in ('x', 'y')) as p (k, x, y)",
      'k = t.id; x < t.a, t.b; y < t.a, t.b | t.b, t.id',
    ],
    ['select * from t unpivot (val for key in (a, b))', 'id = t.id; key < t.a, t.b; val = t.a, t.b'],
    [
      'select dateadd(day, -7, a) as x, trunc(b, month) as y, current_date as z from t',
      'x < t.a; y < t.b; z',
    ],
    ['select proc.a from t proc', 'a = t.a'],
    ['select db.s.t.a, s.t.b from db.s.t', 'a = t.a; b = t.b'],
    ['with c as (select a as "x", b as x from t) select "x" as p, X as q from c', 'p = t.a; q = t.b'],
    ['with "t" as (select c as a from u) select a from t', 'a = t.a | u.c'],
    ['create or replace view db.s.v (x, y) as select a, b from t', 'x = t.a; y = t.b'],
    ['select x, a from unknown join t on true', 'x = unknown.x; a = t.a'],
    ['with c as (select * from unknown) select x from c where y > 0', 'x = unknown.x | unknown.y'],
  ],
  postgres: [
    ['with c as (select a as "X", b as X from t) select "X" as p, X as Q from c', 'p = t.a; q = t.b'],
    ['select a as b from t where b > 0', 'b = t.a | t.b'],
    ['select a as b from t order by b', 'b = t.a | t.a'],
    [
      'with recursive r (x, y, z) as (select a, b, id from t union all select y, z, x from r) select x from r',
      'x = t.a, t.b, t.id',
    ],
    [
      'with recursive r as (select id, 0 as d from t union all select u.id, d + c from r join u using (id)) select d from r',
      'd < u.c | t.id, u.id',
    ],
    [
      'select distinct on (b) sum(a) filter (where id > 0) over w as x from t window w as (order by b)',
      'x < t.a, t.b, t.id | t.b',
    ],
    ["select string_agg(a, ',' order by b) as x, not id like 'k' as y from t", 'x < t.a, t.b; y < t.id'],
    ['select x, y from t, unnest(a, b) as z (x, y)', 'x < t.a; y < t.b'],
    ['select l.x from t cross join lateral (select a + c as x from u) l', 'x < t.a, u.c'],
    ['select (s).x, to_json(u) as j from n, u', 'x = n.s.x; j < u.c, u.id'],
    ['select a::text, x from t, (values (1), (2)) as k (x)', 'a < t.a; x'],
    ['select a, c from (t join u on t.id = u.id)', 'a = t.a; c = u.c | t.id, u.id'],
  ],
  bigquery: [
    [
      'select unique.* from (select array_agg(original order by b desc limit 1)[offset(0)] unique from t original group by id)',
      'id < t.b, t.id; a < t.a, t.b; b < t.b | t.id',
    ],
    [
      'with q as (select struct(a, b) s from (select b as a, a as b from t)) select s.a from q',
      'a = t.b | t.a',
    ],
    ['select s.a from (select (select as struct a, b) s from t)', 'a < t.a | t.b'],
    ['select as value struct(a, b) from t', 'a = t.a; b = t.b'],
    [
      "select k.* from t, unnest([struct('a' as name, a as amount), struct('b', b)]) k",
      'name; amount < t.a, t.b',
    ],
    ['select e.k from unknown o, o.items as e', 'k < unknown.items'],
    [
      'select normalize(a, nfkc) as x from unknown where b >= _dbt_max_partition',
      'x < unknown.a | unknown.b',
    ],
    ['select timestamp_diff(day, a, hour) as x from unknown', 'x < unknown.a, unknown.day'],
    ['select a from t for system_time as of timestamp_sub(current_timestamp(), interval 1 hour)', 'a = t.a'],
    ['select * except (id) replace (a + b as b) from `db.s.t`', 'a = t.a; b < t.a, t.b | t.id'],
    ['select s.x, n.s.y, s.z from `db`.s.n', 'x = n.s.x; y = n.s.y; z < n.s'],
    ['select s.* from n', 'x = n.s.x; y = n.s.y'],
    ['select * except (s, items, tags) from n', 'id = n.id | n.items, n.s, n.tags'],
    [
      'select i.sku, tag, o from n, unnest(items) as i, unnest(tags) as tag with offset o',
      'sku < n.items.sku; tag < n.tags; o < n.tags',
    ],
    ['select i.sku from n, n.items as i', 'sku < n.items.sku'],
    ['select (select value.k from unnest(tags) where key = id) as k from n', 'k < n.tags | n.id, n.tags'],
    ['with c as (select struct(a as p, b) as r from t) select r.p, r.b from c', 'p = t.a; b = t.b'],
    [
      'select date_diff(a, b, day) as x, net.host(id) as y from t where _table_suffix > @start',
      'x < t.a, t.b; y < t.id',
    ],
    ['select a + 1 as b from t group by b', 'b < t.a | t.a'],
    ["select * from t pivot (sum(a) as total for b in ('x'))", 'id = t.id; total_x < t.a, t.b | t.b, t.id'],
  ],
  databricks: [
    ['select posexplode(a) as (p, e) from t', 'p < t.a; e < t.a'],
    ['select timestampdiff(hour, a, b) as x from unknown', 'x < unknown.a, unknown.b'],
    ['select * except (s.x, items, tags) from n', 'id = n.id; s = n.s | n.items, n.tags'],
    ['select e from t lateral view explode(a) x as e', 'e < t.a'],
    ['select transform(a, id -> id + b) as x from t', 'x < t.a, t.b'],
    ['select * from t left semi join u on t.id = u.id', 'id = t.id; a = t.a; b = t.b | t.id, u.id'],
    ["select `A`, named_struct('k', b).k as k from `db`.`s`.`T`", 'A = t.a; k = t.b'],
  ],
  duckdb: [
    ['select a, b from t union all by name select c as b, id from u', 'a = t.a; b = t.b, u.c; id = u.id'],
    ['from u', 'id = u.id; c = u.c'],
    ['select [x + b for x in a] as l, id.lower() as m from t', 'l < t.a, t.b; m < t.id'],
    ['with unread as (select c from u) select a from t', 'a = t.a'],
    ['select x from (pivot t on b using sum(a) group by id)', 'x < t.a, t.b | t.b, t.id'],
    ['unpivot t on a, b into name k value val', 'id = t.id; k < t.a, t.b; val = t.a, t.b'],
  ],
  redshift: [
    ['select convert(varchar, a) as x from unknown', 'x < unknown.a'],
    ['select e.k, i from t, t.a as e at i', 'k < t.a; i < t.a'],
    [
      'select "A" as x, x + b as y, listagg(id) within group (order by b) as z from t',
      'x = t.a; y < t.a, t.b; z < t.b, t.id',
    ],
  ],
  trino: [
    ['select "A" as x, e from t cross join unnest(b) as z (e)', 'x = t.a; e < t.b'],
    ['select count(*) as k from t group by grouping sets ((a), (a, b))', 'k | t.a, t.b'],
  ],
};

describe.each(Object.entries(CASES))('in %s', (platform, cases) => {
  test.each(cases)('%s', (sql, expected) => {
    const catalog = catalogOfView(platform, sql, TABLES);
    expect(catalog.unparsed.map(({ reason }) => reason)).toEqual([]);
    expect(lineageOf(catalog)).toBe(expected);
  });
});

test.each([
  ['select a from', 'Parse error'],
  ['hello world', 'No known statement starts at line 1, column 1, near hello'],
  ['select * from unknown', 'A star selects from unknown'],
  ['select a from t union all select * from unknown', 'A star selects from unknown'],
  ['select x from unknown, other', 'could come from unknown or other'],
  ['select nothing from t, u', 'is in none of the tables'],
  ['select a from t match_recognize (pattern (x) define x as true)', 'MATCH_RECOGNIZE'],
])('%s is a blind spot', (sql, reason) => {
  expect(catalogOfView('snowflake', sql, TABLES).unparsed).toMatchObject([
    { asset: { name: 'v' }, reason: expect.stringContaining(reason) },
  ]);
});

test.each([
  ['snowflake', 'select $1 as x from unknown', 'named by its number'],
  [
    'bigquery',
    "select x from external_query('c', 'select x from q')",
    'What external_query() reads is unknown',
  ],
  ['bigquery', 'select key from unknown, unnest(params)', 'could come from unknown or unnest()'],
  ['bigquery', 'select to_json(whole) as x from unknown whole', 'A star selects from unknown'],
])('in %s, %s is a blind spot', (platform, sql, reason) => {
  expect(catalogOfView(platform, sql, TABLES).unparsed).toMatchObject([
    { reason: expect.stringContaining(reason) },
  ]);
});

test.each([
  ['snowflake', 'extract(year from @)'],
  ['snowflake', 'date_trunc(month, @)'],
  ['snowflake', 'datediff(day, @, @)'],
  ['snowflake', 'last_day(@, week)'],
  ['bigquery', 'date_trunc(@, month)'],
  ['bigquery', 'timestamp_diff(@, @, day)'],
  ['postgres', "date_part('day', @)"],
  ['mysql', 'date_add(@, interval @ day)'],
  ['databricks', 'datediff(@, @)'],
  ['mssql', 'dateadd(d, @, @)'],
])('in %s, a column that is named like a unit is a column in %s', (platform, expression) => {
  for (const name of ['n', 'day', 'date']) {
    const catalog = catalogOfView(platform, `select ${expression.replaceAll('@', name)} as x from t`, {
      t: 'n, d, day, date, week, month, year',
    });
    expect([lineageOf(catalog), catalog.unparsed]).toEqual([`x < t.${name}`, []]);
  }
});

test('a column that its table lacks dangles', () => {
  const single = catalogOfView(
    'snowflake',
    'with q as (select * from t) select q.gone from q join u on u.lost = 1',
    TABLES,
  );
  expect(single.dangling.map(({ from }) => `${from.asset.name}.${from.column}`)).toEqual([
    't.gone',
    'u.lost',
  ]);
});

test.each([
  ['with c as (select a + b as x from t) select x * 2 as y from c', '(t.a + t.b) * 2'],
  [
    "select case a when 1 then 'it''s' else upper(b) end as y from t",
    "case when t.a = 1 then 'it''s' else upper(t.b) end",
  ],
  [
    'select count(distinct a) over (partition by b order by id desc) as y from t',
    'count(distinct t.a) over (partition by t.b order by t.id desc)',
  ],
  [
    "select a::number(10, 2) - (b - datediff('day', id, a)) as y from t",
    'cast(t.a as decimal(10, 2)) - (t.b - datediff(day, t.id, t.a))',
  ],
])('the expression of %s is followed to its tables', (sql, expression) => {
  expect(catalogOfView('snowflake', sql, TABLES).edges[0].expression).toBe(expression);
});

test('an expression that doubles in each of 60 CTEs stays small', () => {
  const steps = Array.from(
    { length: 60 },
    (_, at) => `c${at + 1} as (select a + a as a from c${at} where a > 0)`,
  );
  const catalog = catalogOfView(
    'snowflake',
    `with c0 as (select a from t), ${steps} select a from c60`,
    TABLES,
  );
  expect(catalog.edges[0].expression.length).toBeLessThanOrEqual(1000);
  expect([...catalog.sqlFacts.values()][0][0].outputs[0].filters()).toHaveLength(60);
});

test('the facts keep how columns arrive, their filters, the joins, the grouping and each span', () => {
  const sql = `-- 😀\nwith c as (select * from t where 5 < a) select c.*, max(u.c) as m from c join u on u.id = c.id group by c.id, a, B`;
  const [[facts]] = catalogOfView('snowflake', sql, TABLES).sqlFacts.values();
  expect(facts.outputs.map(({ column, arrives }) => `${column.name} ${arrives}`)).toEqual([
    'id through-star',
    'a through-star',
    'b through-star',
    'm by-name',
  ]);
  expect(facts.outputs[3].filters()).toEqual(['<(5, "a")']);
  expect(facts.joins.map((pair) => pair.map(brief))).toEqual([['u.id', 't.id']]);
  expect(facts.groupings.map((keys) => keys.map(facts.columnOf).map(brief))).toEqual([
    ['t.id', 't.a', 't.b'],
  ]);
  const spelled = facts.references.map(({ column, span }) => `${brief(column)} ${sql.slice(...span)}`);
  expect(spelled).toEqual(['t.a a', 'u.id id', 't.id id', 'u.c c', 't.id id', 't.a a', 't.b B']);
});
