import { testDialect } from '@/test/dialect-tester';

testDialect('spark', {
  jobs: [
    [
      'FROM t JOIN u ON t.id = u.id INSERT OVERWRITE TABLE v PARTITION (id = 1) SELECT a, c WHERE b > 0 INSERT INTO w SELECT t.id, max(d), 1 GROUP BY t.id',
      'id; x = t.a; y = u.c | t.b, t.id, u.id / w: id = t.id; x < u.d; y | t.id, u.id',
    ],
    [
      'WITH z AS (SELECT * FROM t) FROM z INSERT INTO v SELECT id, a, b DISTRIBUTE BY b',
      'id = t.id; x = t.a; y = t.b | t.b',
    ],
    [
      'SET spark.sql.shuffle.partitions = 2; CREATE OR REPLACE TEMP VIEW z AS SELECT a FROM t; CACHE TABLE c AS SELECT a FROM z; INSERT INTO TABLE v PARTITION (y) (x) SELECT a, 1 FROM c',
      'id; x = t.a; y',
    ],
    [
      "CREATE TABLE IF NOT EXISTS v USING delta PARTITIONED BY (id) COMMENT 'a' TBLPROPERTIES ('a' = 'b') AS SELECT /*+ BROADCAST(u) */ t.id, e AS x FROM t LATERAL VIEW OUTER explode(a) z AS e CLUSTER BY id",
      'id = t.id; x < t.a; y | t.id',
    ],
    ["INSERT OVERWRITE DIRECTORY '/o' USING parquet SELECT a AS x FROM t", 'id; x = t.a; y'],
    ['INSERT INTO v BY NAME SELECT b AS y FROM t', 'id; x; y = t.b'],
    ['INSERT INTO v REPLACE WHERE id = 1 SELECT * FROM t VERSION AS OF 3', 'id = t.id; x = t.a; y = t.b'],
  ],
});
