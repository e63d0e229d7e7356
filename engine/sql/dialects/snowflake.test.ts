import { testDialect } from '@/test/dialect-tester';

testDialect('snowflake', {
  views: [
    [
      'select * exclude (id) replace (upper(b) as a) rename (a as x) from t where 1 = :1',
      'x < t.b; b = t.b | t.a, t.id',
    ],
    [
      "select {* exclude id} x, {t.* ilike 'a%'} y, object_construct_keep_null(*) z, {'k': b} p, hash(* exclude (a)) q from t // note",
      'x < t.a, t.b; y < t.a; z < t.a, t.b, t.id; p < t.b; q < t.b, t.id',
    ],
    ["select * ilike '%d' from u", 'id = u.id; d = u.d'],
    ['select $2 as x, z.$3 as y from t z', 'x = t.a; y = t.b | t.id'],
    [
      "create or replace secure view v (x with masking policy p comment 'c', y) copy grants comment = 'a' as select a:\"k l\".m[0]::string, dateadd(d, 1, b) from t at (offset => -60) sample (10)",
      'x < t.a; y < t.b',
    ],
    [
      "create dynamic table v target_lag = '1 minute' warehouse = wh as select f.value:k::int x, last_value(a ignore nulls) over (order by b range between interval '1 day' preceding and current row) y, date_part(epoch_second, a) z from t, lateral flatten(input => a, outer => true) f",
      'x < t.a; y < t.a, t.b; z < t.a',
    ],
    ['select level x, a from t start with b is null connect by b = prior id', 'x; a = t.a | t.b, t.id'],
    [
      'select day, datediff(day, day, month) x, level, user, date_trunc(month, date) y, first from k',
      'day = k.day; x < k.day, k.month; level = k.level; user = k.user; y < k.date; first = k.first',
    ],
    [
      'select a from t asof join u match_condition (t.b >= u.d) on t.id = u.id',
      'a = t.a | t.b, t.id, u.d, u.id',
    ],
    ['(select a from t) order by b limit 3', 'a = t.a | t.b'],
    [
      "select object_construct(z.*) x, array_construct(*) y, {z.*} p, count(z.*) q, {'k': a, 'l': {'m': b}} r from t z",
      'x < t.a, t.b, t.id; y < t.a, t.b, t.id; p < t.a, t.b, t.id; q < t.a, t.b, t.id; r < t.a, t.b',
    ],
    ['select z.* exclude id rename a as x from t z', 'x = t.a; b = t.b | t.id'],
    ['select * replace (upper(a) as a) rename b as y from t', 'id = t.id; a < t.a; y = t.b'],
    [
      "select a::date x, b:k::varchar(9) y, try_cast(a as number(9, 2)) z, iff(a rlike 'x', b, null) p, a like any ('x') q, listagg(distinct a, ',') within group (order by a) over (partition by id) r, extract(dayofweek from a) s, a regexp 'x' o, lag(a) ignore nulls over (order by b) m, nth_value(a, 2) from first over (order by b) l from t",
      'x < t.a; y < t.b; z < t.a; p < t.a, t.b; q < t.a; r < t.a, t.id; s < t.a; o < t.a; m < t.a, t.b; l < t.a, t.b',
    ],
    [
      "select f.value x, g.key y from t, table(flatten(t.a:items, recursive => true, mode => 'both')) f, lateral flatten(f.value) g",
      'x < t.a; y < t.a',
    ],
    ["select r.* from t, table(split_to_table(a, ',')) r", 'seq < t.a; index < t.a; value < t.a'],
    ['select seq4() x from table(generator(rowcount => 5))', 'x'],
    ["select a from identifier('db.s.t') where b = $v and id = :1", 'a = t.a | t.b, t.id'],
    ['select a from t where b > (select max(b) from unlisted)', 'a = t.a | t.b, unlisted.b'],
    ['select a from t minus select c from u', 'a = t.a < u.c'],
    [
      'select min_by(a, b) x, array_agg(distinct a) within group (order by a) y from t group by cube (id, b) having grouping(id) = 0 order by 1 nulls last fetch first 2 rows only',
      'x < t.a, t.b; y < t.a | t.a, t.b, t.id',
    ],
    [
      'select * from (select a, b from t) z (p, q) join (values (1)) y (p) using (p)',
      'p = t.a; q = t.b | t.a',
    ],
    [
      "select a from t changes (information => append_only) at (timestamp => current_timestamp()) where metadata$action = 'INSERT'",
      'a = t.a',
    ],
    [
      'select upper(format) as x, t.a from (select a as format from t) z, t where format > 1',
      'x < t.a; a = t.a | t.a',
    ],
  ],
  jobs: [
    [
      "declare m int; begin select max(a) into m from t; execute immediate 'insert into v (x, y) values (1, ?)' using (m); end",
      'id; x; y < t.a',
    ],
    [
      "EXECUTE IMMEDIATE $$ DECLARE m NUMBER DEFAULT 0; cur CURSOR FOR SELECT a FROM t; BEGIN SELECT max(c) INTO :m FROM u; LET z := m + 1; FOR r IN cur DO INSERT INTO v (x, y) VALUES (r.a, :z); END FOR; RETURN 'ok'; END; $$",
      'id; x < t.a; y < u.c',
    ],
    [
      "CREATE OR REPLACE PROCEDURE p(since DATE) RETURNS STRING LANGUAGE SQL EXECUTE AS CALLER AS 'BEGIN INSERT OVERWRITE INTO v SELECT * FROM t WHERE a > :since AND b = ''x''; END'",
      'id = t.id; x = t.a; y = t.b | t.a, t.b',
    ],
    [
      "CREATE TASK k WAREHOUSE = wh SCHEDULE = '5 minute' AS MERGE INTO v USING t ON v.id = t.id WHEN MATCHED THEN UPDATE SET x = a",
      'id; x = t.a; y | t.id / job: v.id',
    ],
    [
      "CREATE OR REPLACE TRANSIENT TABLE v COPY GRANTS CLUSTER BY (x) AS (SELECT a AS x FROM t); ALTER SESSION SET query_tag = 'x'; GRANT SELECT ON v TO ROLE r",
      'id; x = t.a; y',
    ],
    [
      'CREATE TEMP TABLE z LIKE v; INSERT INTO z SELECT * FROM t; INSERT INTO v SELECT * FROM z',
      'id = t.id; x = t.a; y = t.b',
    ],
    [
      'COPY INTO @stage/out FROM (SELECT a AS x FROM t WHERE b = 1) FILE_FORMAT = (TYPE = csv)',
      'id; x = t.a; y | t.b',
    ],
    [
      'INSERT OVERWRITE ALL INTO v INTO w (x) VALUES ($2) SELECT id, a, b FROM t',
      'id = t.id; x = t.a; y = t.b / w: id; x = t.a; y | t.b, t.id',
    ],
    [
      'insert first when a > 0 then into v (x) values (b) into w (x) values (a) else into v (y) values (id) with z as (select * from t) select * from z',
      'id; x = t.b; y = t.id | t.a / w: id; x = t.a; y | t.a',
    ],
    [
      'begin transaction; update v set x = z.a from (select * from t qualify row_number() over (partition by id order by b) = 1) z where v.id = z.id; commit',
      'id; x = t.a; y | t.b, t.id / job: v.id',
    ],
    [
      'merge into v using (select id, a x, b y from t) z on v.id = z.id when matched then update all by name when not matched then insert all by name',
      'id = t.id; x = t.a; y = t.b | t.id / job: v.id',
    ],
  ],
  blindSpots: [
    [
      'job',
      'CREATE PROCEDURE p() RETURNS STRING LANGUAGE JAVASCRIPT AS $$ snowflake.execute({sqlText: "insert into v select * from t"}) $$',
      'the procedure that it creates',
    ],
    ['job', 'COPY INTO v FROM @stage/in', 'a load from files'],
    [
      'view',
      'select a[b] x, a:k[id] y, filter(a, e int -> e > b) z from t',
      'It names id in a place that was not understood',
    ],
    [
      'view',
      'select * from t pivot (sum(a) for b in (select c from u))',
      'A star selects from a PIVOT on unlisted values, whose columns are unknown',
    ],
    [
      'job',
      'create or replace table identifier($n) as select a from t',
      "A table's name was expected at line 1, column 25, near identifier",
    ],
  ],
});
