import { expect, test } from 'vitest';
import { testDialect } from '@/test/dialect-tester';
import { catalogOfView, lineageOf } from '@/test/sql';

testDialect('clickhouse', {
  views: [
    [
      'SELECT id, tags, i FROM n LEFT ARRAY JOIN tags, arrayEnumerate(items) AS i',
      'id = n.id; tags < n.tags; i < n.items',
    ],
    ['SELECT g.p AS x, z.q AS y FROM f ARRAY JOIN g AS z', 'x = f.g.p; y < f.g.q'],
    ['SELECT g.p AS x FROM f ARRAY JOIN g', 'x < f.g.p | f.g.q'],
    ['SELECT * FROM t ARRAY JOIN a AS e WHERE e > 0', 'id = t.id; a = t.a; b = t.b | t.a'],
    [
      'SELECT y + 1 AS x, a * 2 AS y, (b + 1 AS z) * 2 AS p, z AS q, toDate(id) AS id FROM t FINAL PREWHERE id > 1 SETTINGS max_threads = 2 FORMAT JSON',
      'x < t.a; y < t.a; p < t.b; q < t.b; id < t.id | t.id',
    ],
    [
      'WITH (SELECT max(c) FROM u) AS m, a + 1 AS e SELECT e / m AS x, quantile(0.5)(b) AS y, sumIf(a, b > 0) AS z FROM t GROUP BY x WITH TOTALS',
      'x < t.a, u.c; y < t.b; z < t.a, t.b | t.a, u.c',
    ],
    [
      "SELECT dictGetOrDefault('s.u', ('c', 'd'), tuple(id), b) AS x, dictGetString(s.u, 'c', a) AS y, dictHas('u', a) AS z FROM t",
      'x < t.b, u.c, u.d; y < u.c; z | t.a, t.id',
    ],
    [
      "SELECT COLUMNS('^[ab]$') APPLY (sum), * EXCEPT 'a|b' APPLY (z -> z + 1) FROM t",
      'sum(a) < t.a; sum(b) < t.b; +(id, 1) < t.id',
    ],
    ['SELECT * REPLACE (a + 1 AS a) EXCEPT (id) FROM t', 'a < t.a; b = t.b | t.id'],
    [
      'SELECT COLUMNS(a, b) APPLY toString APPLY length FROM t',
      'length(tostring(a)) < t.a; length(tostring(b)) < t.b',
    ],
    [
      'SELECT a FROM t SAMPLE 0.1 ANY LEFT JOIN u USING id WHERE b GLOBAL IN (SELECT d FROM u) ORDER BY a WITH FILL STEP 1 LIMIT 1, 2 BY b, c LIMIT 5',
      'a = t.a | t.a, t.b, t.id, u.c, u.d, u.id',
    ],
    ['SELECT a FROM t WHERE (id, a, b) IN u', 'a = t.a | t.a, t.b, t.id, u.c, u.d, u.id'],
    [
      'CREATE MATERIALIZED VIEW v ENGINE = SummingMergeTree PARTITION BY toYYYYMM(a) ORDER BY (id) POPULATE AS SELECT * FROM t',
      'id = t.id; a = t.a; b = t.b',
    ],
    [
      "SELECT arrayJoin(a) AS x, b.1 AS y, CAST(a, 'UInt8') AS z, a ? b : id AS p, dateDiff('day', a, b) q, a::Nullable(UInt8) r FROM t ASOF LEFT JOIN u ON t.id = u.id AND a >= c",
      'x < t.a; y < t.b; z < t.a; p < t.a, t.b, t.id; q < t.a, t.b; r < t.a | t.a, t.id, u.c, u.id',
    ],
    [
      "SELECT e, z FROM t ARRAY JOIN a AS e ARRAY JOIN splitByChar(',', e) AS z JOIN u ON u.id = t.id",
      'e < t.a; z < t.a | t.id, u.id',
    ],
    ['SELECT id FROM t ARRAY JOIN a', 'id = t.id | t.a'],
    ['SELECT i.sku x FROM n ARRAY JOIN items AS i', 'x < n.items.sku'],
    ['SELECT a FROM t LIMIT 2 OFFSET 1 BY b', 'a = t.a | t.b'],
    ['SELECT a FROM (SELECT * FROM t ORDER BY id LIMIT 1 BY toDate(b))', 'a = t.a | t.b, t.id'],
    [
      'WITH z AS (SELECT c FROM u) SELECT a FROM t WHERE b IN z AND id NOT IN (z)',
      'a = t.a | t.b, t.id, u.c',
    ],
    [
      "SELECT z.* APPLY (toString) EXCEPT (id), COLUMNS('^[cd]$') EXCEPT d REPLACE (c + 1 AS c) FROM t z, u",
      'tostring(a) < t.a; tostring(b) < t.b; c < u.c | t.id, u.d',
    ],
    ['SELECT * EXCEPT STRICT id REPLACE a * 2 AS a FROM t', 'a < t.a; b = t.b | t.id'],
    [
      "SELECT argMax(a, b) AS a, uniqExactIf(id, b > 0) x, arrayMap((p, q) -> p + q, a, b) y, tupleElement(b, 'k') z, b['k'] p FROM t GROUP BY ALL",
      'a < t.a, t.b; x < t.b, t.id; y < t.a, t.b; z < t.b; p < t.b | t.a, t.b',
    ],
    [
      "SELECT a FROM t INNER JOIN u USING (id) SEMI LEFT JOIN k ON k.id = t.id WHERE c ILIKE 'x' UNION DISTINCT SELECT d FROM u SETTINGS a = 1",
      'a = t.a, u.d | k.id, t.id, u.c, u.id',
    ],
    ['CREATE VIEW v (x UInt8) AS SELECT a AS x FROM t WHERE b = {p:UInt8}', 'x = t.a | t.b'],
  ],
  jobs: [
    ['ALTER TABLE v UPDATE x = (SELECT max(a) FROM t) WHERE y = 1', 'id; x < t.a; y / job: v.y'],
    ['INSERT INTO v (x, y) SETTINGS async_insert = 1 SELECT a, b FROM t', 'id; x = t.a; y = t.b'],
  ],
  blindSpots: [
    ['view', "SELECT a FROM t SETTINGS additional_result_filter = 'a > 1'", 'a filter in SETTINGS'],
    ['view', "SELECT a FROM t SETTINGS additional_table_filters = {'t': 'b > 1'}", 'a filter in SETTINGS'],
    ['view', "SELECT joinGet('s.u', 'c', id) x, dictGet(concat('s', '.u'), 'c', id) y FROM t", 'dictget()'],
  ],
});

test('a materialized view fills the table after TO, as well as itself', () => {
  const sql =
    'create materialized view v on cluster c to s.u (d Int8, c Int8) as select a as c, b as d from t';
  const catalog = catalogOfView('clickhouse', sql, { t: 'a, b', u: 'd, c' });
  expect([lineageOf(catalog), lineageOf(catalog, 'u')]).toEqual(['c = t.a; d = t.b', 'd = t.b; c = t.a']);
});
