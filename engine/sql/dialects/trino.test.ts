import { testDialect } from '@/test/dialect-tester';

testDialect('trino', {
  views: [
    ['select t.* as (x, y, z) from t', 'x < t.id; y < t.a; z < t.b'],
    [
      'create view v security invoker as select cast(row(a, b) as row(p int, q int)).p x, e, try(b) y, json_object(\'k\': a) z, "$path" p from t for version as of 1 cross join unnest(a) with ordinality z(e, n) offset 1 limit 2',
      'x < t.a, t.b; e < t.a; y < t.b; z < t.a; p',
    ],
    [
      "select transform_values(a, (p, q) -> q + b) x, listagg(a, ',' on overflow error) within group (order by b) y, json_query(a, 'lax $' with array wrapper) z from t tablesample bernoulli (5)",
      'x < t.a, t.b; y < t.a, t.b; z < t.a',
    ],
    [
      'select e.sku x, z.k y from n cross join unnest(items) as e cross join unnest(tags) as z (k, v)',
      'x < n.items.sku; y < n.tags',
    ],
    ['select sku x from n, unnest(items)', 'x < n.items.sku'],
    [
      'select z.* from t, lateral (select a + 1 as x) z where id in (select id from u) order by b fetch first 1 row with ties',
      'x < t.a | t.b, t.id, u.id',
    ],
  ],
  blindSpots: [
    [
      'view',
      'with function f(z int) returns int return z + 1 select f(a) x from t',
      'Parse error at line 1, column 15, near f',
    ],
  ],
});
