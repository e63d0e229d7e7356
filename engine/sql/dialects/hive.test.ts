import { testDialect } from '@/test/dialect-tester';

testDialect('hive', {
  views: [
    ['select `(a|id)?+.+`, u.`c.*` from t join u using (id)', 'b = t.b; c = u.c; d = u.d | t.id, u.id'],
    [
      'SELECT a, grouping__id g FROM t GROUP BY a, b GROUPING SETS ((a), (a, b)) SORT BY a',
      'a = t.a; g | t.a, t.b',
    ],
  ],
  jobs: [
    [
      "FROM (SELECT * FROM t) z INSERT OVERWRITE TABLE v PARTITION (y) SELECT z.id, e, z.b LATERAL VIEW explode(a) q AS e INSERT OVERWRITE LOCAL DIRECTORY '/x' SELECT a",
      'id = t.id; x < t.a; y = t.b',
    ],
    [
      "set hive.exec.dynamic.partition=true; INSERT OVERWRITE TABLE v PARTITION (y='2020') IF NOT EXISTS SELECT id, a FROM t TABLESAMPLE (BUCKET 1 OUT OF 4 ON b) CLUSTER BY id",
      'id = t.id; x = t.a; y | t.b, t.id',
    ],
  ],
});
