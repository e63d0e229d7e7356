import { testDialect } from '@/test/dialect-tester';

testDialect('postgres', {
  views: [
    ['select a[id:b] x, a[:b] y, a[id::int] z from t', 'x < t.a, t.b, t.id; y < t.a, t.b; z < t.a, t.id'],
    [
      'create materialized view v with (fillfactor = 70) as select count(z.*) filter (where a > 0) x, count(distinct z.*) y, percentile_cont(0.5) within group (order by b) p from t z with no data',
      'x < t.a; y < t.a, t.b, t.id; p < t.b',
    ],
    [
      'select r.p, e.n, g from t, jsonb_to_recordset(a) as r(p int, q text), unnest(b) with ordinality e(m, n), lateral generate_series(1, id) g',
      'p < t.a; n < t.b; g < t.id',
    ],
    [
      "select a #>> '{k}' x, b[1:id] y, a at time zone 'utc' z, a::timestamp with time zone p, substring(a from b for 2) q, e'\\'' || $k$it's$k$ r, a = any(b) s, trim(both from a) o /* a /* b */ c */ from t for update of t",
      'x < t.a; y < t.b, t.id; z < t.a; p < t.a; q < t.a, t.b; r; s < t.a, t.b; o < t.a',
    ],
    [
      'with recursive r as (select id, a from t union all select u.id, c from u join r on r.id = u.d) search depth first by id set o select a from r',
      'a = t.a, u.c | t.id, u.d, u.id',
    ],
    [
      'select e.value x, (jsonb_each(b)).key y from t cross join lateral jsonb_array_elements(a) e',
      'x < t.a; y < t.b',
    ],
    ['select x from t join (select id, x from unlisted) z using (id)', 'x = unlisted.x | t.id, unlisted.id'],
    [
      "SELECT z.a, count(*) FILTER (WHERE (z.b)::text = ANY (ARRAY[('x'::character varying)::text])) AS x, (z.a ~~* 'x'::text) y, date_part('year'::text, z.b) p, ((z.a)::double precision / (2)::numeric) q FROM s.t z GROUP BY z.a;",
      'a = t.a; x < t.b; y < t.a; p < t.b; q < t.a | t.a',
    ],
    [
      'select row_to_json(t) x, json_agg(u.* order by u.d) y, (t.*)::text z, num_nonnulls(u.*) p from t, u',
      'x < t.a, t.b, t.id; y < u.c, u.d, u.id; z < t.a, t.b, t.id; p < u.c, u.d, u.id',
    ],
    [
      "select a from t where (a, b) in (select c, d from u) and id <> all (select id from k) and a similar to b escape '!' and b between symmetric 1 and 2 and a notnull",
      'a = t.a | k.id, t.a, t.b, t.id, u.c, u.d',
    ],
    ['select x, y from t, lateral (values (a, 1), (b, 2)) z (x, y)', 'x = t.a, t.b; y'],
    ['select key, value from t, jsonb_each_text(a)', 'key < t.a; value < t.a'],
    [
      "select generate_series(a, b) x, unnest(a) y, a::text collate \"C\" z, array(select c from u order by d) p, b -> 'k' ->> 0 q, a ? 'k' r, overlay(a placing 'x' from 1) o, position(a in b) m, current_schema l from t",
      'x < t.a, t.b; y < t.a; z < t.a; p < u.c; q < t.b; r < t.a; o < t.a; m < t.a, t.b; l | u.d',
    ],
    [
      '(select a from t order by b limit 1) union all (select c from u order by d limit 1) order by 1',
      'a = t.a, u.c | t.a, t.b, u.c, u.d',
    ],
    ['select max(a) x from t having bool_and(b)', 'x < t.a | t.b'],
  ],
  jobs: [
    [
      "do $$ declare m int; l int[]; begin select array_agg(a) into l from t; foreach m in array l loop execute 'insert into v (x) values ($1)' using m; end loop; end $$",
      'id; x < t.a; y',
    ],
    ['COPY t (id, b) TO STDOUT', 'id = t.id; x; y | t.b'],
    [
      'WITH moved AS (DELETE FROM t WHERE b = 1 RETURNING id, a) INSERT INTO v (id, x) SELECT * FROM moved',
      'id = t.id; x = t.a; y | t.b / job: t.b',
    ],
    [
      'UPDATE ONLY v AS z SET (x, y) = (t.a, t.b) FROM t WHERE t.id = z.id RETURNING z.id',
      'id; x = t.a; y = t.b | t.id / job: v.id',
    ],
    [
      'INSERT INTO v AS z (id, x) SELECT id, a FROM t ON CONFLICT (id) WHERE y > 0 DO UPDATE SET x = EXCLUDED.x, y = z.y + EXCLUDED.x WHERE z.x IS DISTINCT FROM EXCLUDED.x',
      'id = t.id; x = t.a; y < t.a | t.a / job: v.id, v.x, v.y',
    ],
    ['INSERT INTO v SELECT * FROM t ON CONFLICT ON CONSTRAINT pk DO NOTHING', 'id = t.id; x = t.a; y = t.b'],
    [
      "CREATE FUNCTION f(since date) RETURNS void AS $body$ DECLARE m int := 0; r record; BEGIN SELECT max(c) INTO STRICT m FROM u; m := m + 1; FOR r IN SELECT a, b FROM t WHERE id > since LOOP INSERT INTO v (x, y) VALUES (r.a, m); END LOOP; RAISE NOTICE 'n %', m; END $body$ LANGUAGE plpgsql",
      'id; x < t.a; y < u.c | t.b, t.id',
    ],
    [
      'DO $$ BEGIN IF NOT EXISTS (SELECT FROM u WHERE d = 1) THEN INSERT INTO v (x) SELECT a FROM t; END IF; END $$',
      'id; x = t.a; y | u.d',
    ],
    [
      'BEGIN; CREATE TEMP TABLE z (LIKE v INCLUDING ALL) ON COMMIT DROP; INSERT INTO z TABLE t; DELETE FROM v USING z WHERE v.id = z.id; INSERT INTO v OVERRIDING SYSTEM VALUE SELECT * FROM z; COMMIT',
      'id = t.id; x = t.a; y = t.b | t.id / job: v.id',
    ],
  ],
  blindSpots: [
    ['view', "select query_to_xml('select c from u', true, true, '') x from t", 'query_to_xml()'],
    [
      'job',
      "do $$ declare r record; begin for r in execute 'select a from t' loop insert into v (x) values (r.a); end loop; end $$",
      'SQL that a cursor runs from a string',
    ],
    ['view', 'select * from rows from (unnest(array[1])) r, t', 'Parse error at line 1, column 44, near r'],
    [
      'view',
      'select p.* from t, jsonb_populate_record(null::u, a) p',
      'A star selects from jsonb_populate_record(), whose columns are unknown',
    ],
    [
      'view',
      "select * from crosstab('select id, a, b from t') as z (p int, q int)",
      'What crosstab() reads is unknown',
    ],
    [
      'view',
      'select a from only t natural left join u order by b using >',
      'Parse error at line 1, column 53, near using',
    ],
  ],
});
