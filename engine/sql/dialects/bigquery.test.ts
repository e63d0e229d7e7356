import { testDialect } from '@/test/dialect-tester';

testDialect('bigquery', {
  views: [
    ['select z.k from s.t, unnest([struct(a as k, b as l), (id, b)]) z', 'k < t.a, t.id | t.b'],
    [
      'select array(select as struct e.sku from unnest(items) e order by e.sku) x, 1 in unnest(tags) y, items[safe_offset(0)].sku z, struct<p int64, q string>(id, s.x) p from s.n',
      'x < n.items.sku; y < n.tags; z < n.items.sku; p < n.id, n.s.x | n.items.sku',
    ],
    [
      'select date_trunc(day, month) x, date_diff(date, day, day) y, date_trunc(date, week(monday)) z, extract(date from value at time zone key) p, last_day(day, month) q, r\'\\d"\' || """it\'s""" r from s.k # note',
      'x < k.day; y < k.date, k.day; z < k.date; p < k.key, k.value; q < k.day; r',
    ],
    ['select a from s.t left outer union all by name select c as a, d from s.u', 'a = t.a, u.c; d = u.d'],
    [
      'select (select as struct s.*).x p, (select string_agg(e.sku order by o) from unnest(items) e with offset o) q, s.x is distinct from s.y r, array_length(tags) z from s.n left join unnest(tags) g on g = id',
      'p < n.s.x; q < n.items, n.items.sku; r < n.s.x, n.s.y; z < n.tags | n.id, n.tags',
    ],
    [
      "select to_json_string(z) x, z.a, farm_fingerprint(format('%t', z)) y from s.t z",
      'x < t.a, t.b, t.id; a = t.a; y < t.a, t.b, t.id',
    ],
    [
      "select a from `db.s.t` t1 cross join unnest(generate_date_array(a, b, interval 1 day)) as day where day > '2020'",
      'a = t.a | t.a, t.b',
    ],
    [
      "select timestamp_trunc(a, hour, 'UTC') x, datetime_diff(a, b, minute) y, extract(week(monday) from a) z, date_add(a, interval b month) p, safe_divide(a, b) q, if(a, b, null) r, b'x' o, numeric '1' m, [a, b][ordinal(1)] l, make_interval(day => a) k from s.t",
      'x < t.a; y < t.a, t.b; z < t.a; p < t.a, t.b; q < t.a, t.b; r < t.a, t.b; o; m; l < t.a, t.b; k < t.a',
    ],
    [
      "select a from s.t where id in unnest(@ids) and _partitiontime > timestamp '2020-01-01'",
      'a = t.a | t.id',
    ],
  ],
  jobs: [
    [
      "declare m default (select max(a) from s.t); execute immediate 'insert s.v (x) values (@p)' using m as p",
      'id; x < t.a; y',
    ],
    [
      "EXPORT DATA WITH CONNECTION c OPTIONS (uri = 'gs://b/*') AS (SELECT a AS x, b FROM s.t)",
      'id; x = t.a; y | t.b',
    ],
    [
      "INSERT s.v (x) SELECT a FROM s.t; EXPORT DATA OPTIONS (uri = 'gs://b/*') AS SELECT * FROM s.u",
      'id; x = t.a; y | u.c, u.d, u.id',
    ],
    [
      'DECLARE m, o INT64 DEFAULT (SELECT MAX(c) FROM s.u); BEGIN IF m > 0 THEN INSERT s.v (x, y) SELECT a, o FROM s.t; END IF; EXCEPTION WHEN ERROR THEN SELECT @@error.message; END',
      'id; x = t.a; y < u.c',
    ],
    [
      'FOR r IN (SELECT a, b FROM s.t) DO INSERT INTO `db.s.v` (x) VALUES (r.b); END FOR',
      'id; x < t.b; y | t.a',
    ],
    [
      'DECLARE p INT64; DECLARE q INT64; SET (p, q) = (SELECT AS STRUCT a, b FROM s.t LIMIT 1); UPDATE s.v SET x = q WHERE TRUE',
      'id; x < t.b; y | t.a',
    ],
    [
      'CREATE TEMP FUNCTION f(z INT64) AS (z + 1); ASSERT (SELECT COUNT(d) FROM s.u) > 0 AS \'empty\'; CREATE OR REPLACE TABLE s.v PARTITION BY DATE(x) OPTIONS (description = "a") AS SELECT f(a) AS x FROM s.t',
      'id; x < t.a; y | u.d',
    ],
    ['EXECUTE IMMEDIATE """INSERT s.v (x) SELECT a FROM s.t"""', 'id; x = t.a; y'],
  ],
  blindSpots: [
    [
      'job',
      'CREATE TEMP FUNCTION f(z INT64) AS ((SELECT c FROM s.u WHERE id = z)); INSERT s.v (x) SELECT f(a) FROM s.t',
      'the function that it creates',
    ],
    ['view', 'select * from ml.predict(model s.m, table s.t)', 'a model'],
    ['view', 'from s.t |> where a > 1 |> select b', 'Parse error at line 1, column 10, near |'],
    [
      'view',
      "select any_value(a having max b) x, array_agg(a ignore nulls order by b limit 1)[offset(0)] y, safe.parse_date('%F', a) z, cast(a as string format 'x') p from s.t tablesample system (1 percent) window w as (order by id)",
      'It names id in a place that was not understood',
    ],
    ['view', 'select with(z as a + 1, z * b) x from s.t', 'Parse error at line 1, column 8, near with'],
    [
      'view',
      'select * from appends(table s.t, null, null)',
      'A star selects from appends(), whose columns are unknown',
    ],
  ],
});
