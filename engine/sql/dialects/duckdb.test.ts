import { testDialect } from '@/test/dialect-tester';

testDialect('duckdb', {
  jobs: [
    ["set variable m = (select max(a) from t); insert into v (x) select getvariable('m')", 'id; x < t.a; y'],
  ],
  views: [
    [
      "select min(columns('^[ab]$')), columns('^(i)d') + 1 as 'next_\\1' from t",
      'a < t.a; b < t.b; next_i < t.id',
    ],
    ["select columns(* exclude id) from t where columns('a') > 0", 'a = t.a; b = t.b | t.a, t.id'],
    [
      "select z: a // b, {'p': a, q: b} as s, s.p as x, s['q'] as y, #1 as f from t order by all",
      'z < t.a, t.b; s < t.a, t.b; x = t.a; y = t.b; f = t.id | t.a, t.b, t.id',
    ],
    ["select unnest({'p': a, 'q': b}) from t", 'p = t.a; q = t.b'],
    ["select * like 'a%' from t using sample 10", 'a = t.a'],
    ['select a from t positional join u', 'a = t.a'],
    ['pivot t on b in (1, 2) using sum(a)', 'id = t.id; 1 < t.a, t.b; 2 < t.a, t.b | t.b, t.id'],
    [
      'select list_transform(a, lambda e: e + b) x, a.k.l y, cast(b as struct(p int, q text)) z, map {a: b} m from t qualify row_number() over w = 1 window w as (order by id)',
      'x < t.a, t.b; y < t.a; z < t.b; m < t.b | t.id',
    ],
    [
      "select a.lower().trim() x, b[1:2] y, list(a order by b) filter (id > 0) z, a ** 2 p, struct_insert(b, k := id) q, b->>'$.k' r from t",
      'x < t.a; y < t.b; z < t.a, t.b, t.id; p < t.a; q < t.b, t.id; r < t.b',
    ],
    ["select s.* from (select {'p': a, 'q': {'r': b}} s from t)", 'p = t.a; q < t.b'],
    ["select coalesce(*columns(['a', 'b'])) x from t", 'x < t.a, t.b'],
    ['select z.a from t z (p, a)', 'a = t.a | t.id'],
    ['with z as materialized (select a from t) select * from z, range(3) r (i)', 'a = t.a; i'],
  ],
  blindSpots: [
    ['view', "select columns(e -> e like 'a%') from t", 'COLUMNS() with a function'],
    ['view', 'from t select a where b in (from u select c)', 'Parse error at line 1, column 29, near from'],
    [
      'view',
      "select * from read_parquet('x.parquet') join t using (id)",
      'What read_parquet() reads is unknown',
    ],
  ],
});
