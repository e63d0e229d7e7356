import { testDialect } from '@/test/dialect-tester';

testDialect('redshift', {
  views: [
    ['select a from t with no schema binding', 'a = t.a'],
    [
      'create view v as select top 3 dateadd(m, 1, a) x, date_part(dow, b) y, approximate count(distinct id) z, getdate() p from t with no schema binding',
      'x < t.a; y < t.b; z < t.id; p',
    ],
    ['select k, e from t, unpivot t.a as e at k', 'k < t.a; e < t.a'],
    [
      "select a, a + 1 as x, x * 2 y, ratio_to_report(b) over () z, nvl2(a, b, 0) p, json_extract_path_text(a, 'k') q, b.k[0] r, convert_timezone('UTC', a) o, median(a) over (partition by id) m, trunc(sysdate) l, datediff(mins, a, b) k from t",
      'a = t.a; x < t.a; y < t.a; z < t.b; p < t.a, t.b; q < t.a; r < t.b; o < t.a; m < t.a, t.id; l; k < t.a, t.b',
    ],
    ['select * exclude id from t', 'a = t.a; b = t.b | t.id'],
  ],
  jobs: [
    ["UNLOAD ('SELECT a AS x FROM t WHERE b = ''k''') TO 's3://b/' IAM_ROLE default", 'id; x = t.a; y | t.b'],
    [
      'CREATE TABLE #z DISTKEY (a) SORTKEY (b) AS SELECT * FROM t; INSERT INTO v (SELECT * FROM #z)',
      'id = t.id; x = t.a; y = t.b',
    ],
    [
      'MERGE INTO v USING t ON v.id = t.id REMOVE DUPLICATES',
      'id = t.id; x = t.a; y = t.b | t.id / job: v.id',
    ],
  ],
});
