import { testDialect } from '@/test/dialect-tester';

testDialect('mysql', {
  views: [
    ['/*!50001 CREATE ALGORITHM=UNDEFINED */ /*!50001 VIEW `v` AS select a from t */', 'a = t.a'],
    [
      'CREATE ALGORITHM=UNDEFINED DEFINER=`a`@`%` SQL SECURITY DEFINER VIEW `v` AS select `t`.`a` AS `x`,`u`.`c` AS `y` from (`t` join `u` on((`t`.`id` = `u`.`id`))) WITH CASCADED CHECK OPTION',
      'x = t.a; y = u.c | t.id, u.id',
    ],
    [
      "SELECT SQL_NO_CACHE GROUP_CONCAT(DISTINCT a ORDER BY b SEPARATOR ',') x, TIMESTAMPDIFF(DAY, a, b) y, CONVERT(a, CHAR) z, CAST(b AS UNSIGNED) p, DATE_ADD(a, INTERVAL b DAY) q, a->>'$.k' r, CONVERT(a USING utf8) s FROM t FORCE INDEX (ix) WHERE MATCH (a) AGAINST (\"x\" IN BOOLEAN MODE) GROUP BY id WITH ROLLUP LIMIT 1, 2",
      'x < t.a, t.b; y < t.a, t.b; z < t.a; p < t.b; q < t.a, t.b; r < t.a; s < t.a | t.a, t.id',
    ],
    [
      "SELECT j.p, j.q FROM t, JSON_TABLE(t.a, '$[*]' COLUMNS (n FOR ORDINALITY, p INT PATH '$.p', NESTED PATH '$.z' COLUMNS (q TEXT PATH '$'))) j",
      'p < t.a; q < t.a',
    ],
  ],
  jobs: [
    [
      'UPDATE v z JOIN t ON t.id = z.id LEFT JOIN w ON w.id = t.id SET z.x = t.a, w.y = t.b WHERE t.a IS NOT NULL',
      'id; x = t.a; y | t.a, t.id, w.id / w: id; x; y = t.b | t.a, t.id, v.id / job: v.id, w.id',
    ],
    ['UPDATE t, v SET x = a WHERE t.id = v.id', 'id; x = t.a; y | t.id / job: v.id'],
    [
      'UPDATE v JOIN (SELECT id, SUM(c) AS n FROM u GROUP BY id) z USING (id) SET x = z.n',
      'id; x < u.c; y | u.id / job: v.id',
    ],
    [
      'INSERT INTO v (id, x) SELECT id, a FROM t ON DUPLICATE KEY UPDATE x = VALUES(x), y = VALUES(x) + b',
      'id = t.id; x = t.a; y < t.a, t.b',
    ],
    [
      'INSERT IGNORE INTO v SELECT * FROM t ON DUPLICATE KEY UPDATE y = VALUES(x)',
      'id = t.id; x = t.a; y = t.b, v.x',
    ],
    [
      'INSERT INTO v (id, x) VALUES (1, (SELECT MAX(a) FROM t)) AS new ON DUPLICATE KEY UPDATE y = new.x',
      'id; x < t.a; y < t.a',
    ],
    ['REPLACE INTO v SET x = (SELECT MAX(a) FROM t), y = 1', 'id; x < t.a; y'],
    ['DELETE v FROM v JOIN t USING (id) WHERE a = 1', 'id; x; y | t.a, t.id / job: v.id'],
    [
      'DELIMITER $$\nCREATE DEFINER=`a`@`%` PROCEDURE fill(IN since DATE)\nBEGIN\n DECLARE m INT DEFAULT 0;\n DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;\n SELECT MAX(c) INTO m FROM u; # note\n CREATE TEMPORARY TABLE tmp SELECT a FROM t WHERE b > since;\n l: LOOP IF m > 0 THEN LEAVE l; END IF; END LOOP l;\n INSERT INTO v (x, y) SELECT a, m FROM tmp;\nEND$$\nDELIMITER ;',
      'id; x = t.a; y < u.c | t.b',
    ],
    [
      'SET @m := (SELECT MAX(a) FROM t); SELECT @n := MAX(c) FROM u; INSERT INTO v (x, y) VALUES (@m, @n)',
      'id; x < t.a; y < u.c',
    ],
    ['CREATE TABLE v (id INT PRIMARY KEY, KEY ix (x)) ENGINE=InnoDB SELECT a AS x FROM t', 'id; x = t.a; y'],
    [
      'UPDATE v INNER JOIN t ON v.id = t.id SET v.x = t.a, y = x + b ORDER BY a LIMIT 1',
      'id; x = t.a; y < t.b, v.x | t.a, t.id / job: v.id',
    ],
    [
      'UPDATE `v` AS z LEFT JOIN (t JOIN u ON u.id = t.id) ON z.id = t.id SET `z`.`x` = IFNULL(u.c, 0)',
      'id; x < u.c; y | t.id, u.id / job: v.id',
    ],
    [
      'INSERT INTO v (id, x) SELECT t.id, SUM(a) FROM t JOIN u ON u.id = t.id GROUP BY t.id ON DUPLICATE KEY UPDATE v.x = v.x + VALUES(x), y = (SELECT MAX(d) FROM u)',
      'id = t.id; x < t.a; y < u.d | t.id, u.id / job: v.x',
    ],
    [
      'INSERT INTO v (id, x) WITH z AS (SELECT * FROM t) SELECT id, a FROM z ON DUPLICATE KEY UPDATE y = z.b',
      'id = t.id; x = t.a; y = t.b',
    ],
    ['DELETE FROM z USING v AS z JOIN t ON t.id = z.id', 'id; x; y | t.id / job: v.id'],
    ['DELETE v, w FROM v JOIN w ON w.id = v.id JOIN t ON t.a = w.x', 'id; x; y | t.a, w.id, w.x / job: v.id'],
  ],
  blindSpots: [
    [
      'view',
      'SELECT @prev AS x, @prev := a AS y FROM t, (SELECT @prev := 0) init',
      'a variable that is set row by row',
    ],
    [
      'job',
      'INSERT INTO v (id, x) VALUES (1, 2) AS n (p, q) ON DUPLICATE KEY UPDATE y = q',
      'new rows whose columns are renamed',
    ],
  ],
});
