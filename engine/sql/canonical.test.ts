import { expect, test } from 'vitest';
import { catalogOfView } from '@/test/sql';
import { createCanonicalizer } from './canonical';

/** `dialect: expression`, in Snowflake unless it says otherwise. A whole query gives its first column. */
function canonical(text) {
  const [, platform = 'snowflake', sql] = /^(?:(\w+): )?(.*)$/.exec(text);
  const catalog = catalogOfView(platform, sql.includes(' from ') ? sql : `select ${sql} as x from t`, {
    t: 'a, b, c',
    other: 'A, B',
  });
  expect(catalog.unparsed).toEqual([]);
  return createCanonicalizer()([...catalog.sqlFacts.values()][0][0].outputs[0].term);
}

test.each([
  ['a + b', 'select (O.B) + ((o.a)) as y from other o'],
  ['a * b * 2', 'with q as (select b * 2 as d, a from t) select a * d as x from q'],
  ['nvl(a, 0)', 'bigquery: IFNULL(a, 0)'],
  ['coalesce(a, b, c)', 'NVL(a, nvl(b, c))'],
  ['iff(a > 1, b, null)', 'postgres: case when 1 < a then b end'],
  ['case a when 1 then b else c end', 'duckdb: if(1 = a, b, c)'],
  ['iff(a, 1, iff(b, 2, 3))', 'case when a then 1 when b then 2 else 3 end'],
  ['a = 1 and (b = 2 and c != 3)', 'not c = 3 and b = 2 and 1 = a'],
  ['a in (1, 2)', 'a in (2, 1)'],
  ['a between 1 and 2', 'a >= 1 and a <= 2'],
  ['a is not null', 'not (a is null)'],
  ['a::varchar', 'bigquery: cast(a as string)'],
  ['count(1)', 'COUNT(*)'],
  ['a * 1.50', '1.5 * a'],
  ['dateadd(day, -7, current_date())', "postgres: current_date - interval '7 days'"],
  ["a - interval '1 week'", 'bigquery: date_sub(a, interval 7 day)'],
  ["date_trunc('MONTH', a)", 'bigquery: date_trunc(a, month)'],
  ['datediff(day, a, b)', 'bigquery: date_diff(b, a, day)'],
])('%s is %s', (a, b) => {
  expect(canonical(a)).toBe(canonical(b));
});

test.each([
  ["a - interval '7 days'", "a - interval '30 days'"],
  ["a - interval '7 days'", "a + interval '7 days'"],
  ['dateadd(day, 1, a)', 'dateadd(month, 1, a)'],
  ['bigquery: one.f(a)', 'bigquery: two.f(a)'],
  ['bigquery: any_value(a having max b)', 'bigquery: any_value(a having min b)'],
  ["a like 'x' escape '!'", "a like 'x'"],
  ["a like any ('x', 'y')", "a like all ('x', 'y')"],
  [
    'postgres: sum(a) over (rows 3 preceding exclude current row)',
    'postgres: sum(a) over (rows 3 preceding)',
  ],
  ['a > b', 'a >= b'],
  ['a > b', 'b > a'],
  ['a - b', 'b - a'],
  ['a - (b - c)', 'a - b - c'],
  ['a + b * c', '(a + b) * c'],
  ['a || b', 'b || a'],
  ['coalesce(a, b)', 'coalesce(b, a)'],
  ["a = 'X'", "a = 'x'"],
  ["a = 'b'", 'a = b'],
  ['a / 2', 'a / 2.0'],
  ['count(a)', 'count(distinct a)'],
  ['sum(a)', 'avg(a)'],
  ['a in (1, 2)', 'a not in (1, 2)'],
  ['a like b', 'a not like b'],
  ['a::decimal(10, 2)', 'a::decimal(10, 4)'],
  ['datediff(day, a, b)', 'datediff(day, b, a)'],
  ['extract(year from a) as x from t', 'extract(month from a) as x from t'].map((text) => `select ${text}`),
  ['sum(a) over (order by b)', 'sum(a) over (order by b desc)'],
  ['sum(a) over (order by b rows 6 preceding)', 'sum(a) over (order by b rows 29 preceding)'],
  ['postgres: count(*) filter (where a > 1)', 'postgres: count(*) filter (where a > 2)'],
  [
    'select (select max(a) from other where b > 1) as x from t',
    'select (select max(a) from other where b > 2) as x from t',
  ],
  ...[
    ['(select a from other order by b limit 1)', '(select a from other order by b desc limit 1)'],
    ['(select a from other order by b limit 1)', '(select a from other order by b limit 1 offset 1)'],
    ['array(select a from other order by a)', 'array(select a from other order by b)'],
    ['array(select a from other)', 'array(select distinct a from other)'],
    ['(select count(*) from other)', '(select count(*) from t)'],
  ].map((pair) => pair.map((subquery) => `postgres: select ${subquery} as x from t`)),
  ['oracle: max(a) keep (dense_rank first order by b)', 'oracle: max(a) keep (dense_rank last order by b)'],
  ['duckdb: a::struct(p int)', 'duckdb: a::struct(p text)'],
])('%s is not %s', (a, b) => {
  expect(canonical(a)).not.toBe(canonical(b));
});
