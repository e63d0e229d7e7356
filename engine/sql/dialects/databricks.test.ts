import { testDialect } from '@/test/dialect-tester';

testDialect('databricks', {
  views: [
    ["select window.start x, count(*) y from t group by window(a, '1 hour')", 'x < t.a; y | t.a'],
    [
      'SELECT stack(2, a, b) AS (x), a:k.l::int y, aggregate(b, 0, (p, q) -> p + q) z FROM t TABLESAMPLE (5 PERCENT) LEFT ANTI JOIN u USING (id)',
      'x < t.a, t.b; y < t.a; z < t.b | t.id, u.id',
    ],
    [
      "SELECT key, value, z.p FROM t LATERAL VIEW explode(a) m LATERAL VIEW json_tuple(b, 'p') z AS p",
      'key < t.a; value < t.a; p < t.b',
    ],
    [
      'SELECT * FROM t PIVOT (sum(a) AS s, max(a) AS m FOR b IN (1 AS one))',
      'id = t.id; one_s < t.a, t.b; one_m < t.a, t.b | t.b, t.id',
    ],
    ['SELECT a FROM t UNION ALL SELECT c FROM u DISTRIBUTE BY a', 'a = t.a, u.c | t.a, u.c'],
    [
      "SELECT struct(*) AS x, count(DISTINCT *) y, IDENTIFIER('a') z FROM t",
      'x < t.a, t.b, t.id; y < t.a, t.b, t.id; z = t.a',
    ],
    ['SELECT inline(items), id FROM n', 'sku < n.items.sku; id = n.id'],
    [
      "SELECT explode(a) AS (p, q), a[0].k x, b:['k'] y, try_element_at(a, 1) z, a div b o, filter(a, e -> e.k > b) m, window(a, '1 day').start l FROM t",
      'p < t.a; q < t.a; x < t.a; y < t.b; z < t.a; o < t.a, t.b; m < t.a, t.b; l < t.a',
    ],
    ['SELECT e.col x, z.pos y FROM t, LATERAL explode(a) e, LATERAL posexplode(b) z', 'x < t.a; y < t.b'],
    [
      'SELECT * FROM t UNPIVOT EXCLUDE NULLS ((p, q) FOR k IN ((a, b) AS one))',
      'id = t.id; k < t.a, t.b; p = t.a; q = t.b',
    ],
    ['SELECT a FROM t@v3 SORT BY b', 'a = t.a | t.b'],
    [
      "SELECT a FROM t TIMESTAMP AS OF '2020' WHERE b <=> 1 DISTRIBUTE BY id % 4, b SORT BY a DESC LIMIT 3",
      'a = t.a | t.a, t.b, t.id',
    ],
    [
      "CREATE OR REPLACE VIEW v (x COMMENT 'c') WITH SCHEMA EVOLUTION COMMENT 'd' AS SELECT a FROM t",
      'x = t.a',
    ],
    ['CREATE OR REFRESH STREAMING TABLE v AS SELECT a FROM STREAM(t)', 'a = t.a'],
    ['SELECT a FROM STREAM t', 'a = t.a'],
  ],
  blindSpots: [
    ['view', "SELECT TRANSFORM (a, b) USING 'cat' AS (x, y) FROM t", 'a TRANSFORM script'],
    ['view', "SELECT * FROM table_changes('t', 1)", 'What table_changes() reads is unknown'],
  ],
});
