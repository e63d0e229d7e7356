import { testDialect } from '@/test/dialect-tester';

testDialect('oracle', {
  views: [
    [
      "select * from t pivot (sum(a) s, count(a) n for b in ('k' k))",
      'id = t.id; k_s < t.a, t.b; k_n < t.a, t.b | t.b, t.id',
    ],
    ['select json_object(*) x from t', 'x < t.a, t.b, t.id'],
    [
      'CREATE OR REPLACE FORCE EDITIONABLE VIEW "S"."V" ("X", "Y") AS SELECT MIN(a) KEEP (DENSE_RANK FIRST ORDER BY b NULLS LAST) OVER (PARTITION BY t.id), q\'[it\'s]\' || c FROM t, u WHERE t.id = u.id(+) AND ROWNUM < 5 WITH READ ONLY',
      'X < t.a, t.id; Y < u.c | t.b, t.id, u.id',
    ],
    [
      "SELECT LEVEL AS x, SYS_CONNECT_BY_PATH(a, '/') AS y, CONNECT_BY_ISLEAF z, (SELECT SYSDATE FROM dual) p FROM t START WITH b IS NULL CONNECT BY NOCYCLE PRIOR id = b ORDER SIBLINGS BY a",
      'x; y < t.a; z; p | t.a, t.b, t.id',
    ],
    [
      "SELECT j.p, z.column_value q, LISTAGG(a, ',' ON OVERFLOW TRUNCATE) WITHIN GROUP (ORDER BY b) r FROM t AS OF TIMESTAMP SYSDATE - 1, XMLTABLE('/r' PASSING t.a COLUMNS p VARCHAR2(9) PATH 'p') j, TABLE(t.b) z MINUS SELECT c, d, id FROM u FETCH FIRST 3 ROWS ONLY",
      'p < t.a, u.c; q < t.b, u.d; r < t.a, t.b, u.id',
    ],
    [
      'SELECT MAX(a) KEEP (DENSE_RANK FIRST ORDER BY b DESC, id) x, NVL2(a, b, 0) y, FIRST_VALUE(a) IGNORE NULLS OVER (ORDER BY b) z, RATIO_TO_REPORT(a) OVER () p, DECODE(a, 1, b) q FROM t SAMPLE (5)',
      'x < t.a; y < t.a, t.b; z < t.a, t.b; p < t.a; q < t.a, t.b | t.b, t.id',
    ],
    [
      "SELECT * FROM (SELECT id, a, b FROM t) PIVOT (SUM(a) AS s FOR b IN ('k' AS k))",
      'id = t.id; k_s < t.a, t.b | t.b, t.id',
    ],
    [
      "SELECT * FROM t UNPIVOT INCLUDE NULLS (p FOR k IN (a AS 'A', b AS 'B'))",
      'id = t.id; k < t.a, t.b; p = t.a, t.b',
    ],
    [
      'SELECT z.c FROM t PARTITION (p1) OUTER APPLY (SELECT c FROM u WHERE u.id = t.id FETCH FIRST ROW ONLY) z',
      'c = u.c | t.id, u.id',
    ],
    ['SELECT price£, "größe" x, GRÖßE y FROM k', 'price£ = k.price£; x = k.größe; y = k.größe'],
  ],
  jobs: [
    [
      "declare m number; begin select max(a) into m from t; execute immediate 'insert into v (x) values (:1)' using m; end;",
      'id; x < t.a; y',
    ],
    [
      'INSERT ALL INTO v (x) VALUES (a) INTO w VALUES (id, a, b) SELECT id, a, b FROM t',
      'id; x = t.a; y | t.b, t.id / w: id = t.id; x = t.a; y = t.b',
    ],
    [
      'INSERT /*+ append */ FIRST WHEN a > 1 THEN INTO w WHEN b > 1 THEN INTO w (x) VALUES (b) ELSE INTO v (id, y) VALUES (seq.NEXTVAL, id) SELECT id, a, b FROM t',
      'id; x; y = t.id | t.a, t.b / w: id = t.id; x = t.a, t.b; y = t.b | t.a, t.b',
    ],
    [
      'MERGE INTO v USING t ON (v.id = t.id) WHEN MATCHED THEN UPDATE SET v.x = t.a WHERE t.b = 1 DELETE WHERE v.y = 1 WHEN NOT MATCHED THEN INSERT (v.id) VALUES (t.id) WHERE t.a > 0',
      'id = t.id; x = t.a; y | t.a, t.b, t.id / job: v.id, v.y',
    ],
    [
      'UPDATE v z SET (x, y) = (SELECT a, b FROM t WHERE t.id = z.id) WHERE EXISTS (SELECT 1 FROM u WHERE u.id = z.id)',
      'id; x < t.a; y < t.b | t.id, u.id / job: v.id',
    ],
    [
      `CREATE OR REPLACE PROCEDURE fill (p_since IN DATE) IS
      l_max u.c%TYPE;
      CURSOR cur IS SELECT a, b FROM t WHERE id > p_since;
      BEGIN
      SELECT MAX(c) INTO l_max FROM u;
      FOR r IN cur LOOP
      INSERT INTO v (x, y) VALUES (r.a, l_max);
      END LOOP;
      dbms_output.put_line('x');
      COMMIT;
      EXCEPTION WHEN OTHERS THEN ROLLBACK; RAISE;
      END fill;
      /`,
      'id; x < t.a; y < u.c | t.b, t.id',
    ],
    [
      "BEGIN EXECUTE IMMEDIATE 'TRUNCATE TABLE v'; INSERT INTO v z (z.x) SELECT a FROM t LOG ERRORS INTO err REJECT LIMIT 5; END;",
      'id; x = t.a; y',
    ],
  ],
  blindSpots: [
    [
      'job',
      'declare cursor k (p number) is select a from t where b = p; begin for r in (select c from u) loop for z in k(r.c) loop insert into v (x) values (z.a); end loop; end loop; end;',
      'the arguments of a cursor',
    ],
    [
      'view',
      "CREATE MATERIALIZED VIEW v BUILD IMMEDIATE REFRESH FAST ON COMMIT ENABLE QUERY REWRITE AS SELECT TRUNC(a, 'MM') x, EXTRACT(YEAR FROM b) y, TO_NUMBER(a DEFAULT 0 ON CONVERSION ERROR) z FROM t",
      'the expression a DEFAULT 0 ON CONVERSION ERROR',
    ],
    [
      'view',
      'SELECT a FROM t MODEL DIMENSION BY (a) MEASURES (b) RULES (b[1] = 2)',
      'Parse error at line 1, column 23, near DIMENSION',
    ],
    [
      'view',
      'SELECT a FROM t PARTITION BY (b) RIGHT JOIN u ON u.id = t.id',
      'Parse error at line 1, column 27, near BY',
    ],
  ],
});
