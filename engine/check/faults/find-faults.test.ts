import { expect, test } from 'vitest';
import { answerOf, having, set, shop, singularTest } from '@/test/dbt-sites';
import { check } from '@/test/pull-request';

const report = (sql) => ({ models: { report: sql } });

test.each([
  [
    'a name that no table of a join has',
    'select nope from {orders} o join {orders} p on o.id = p.id',
    'missing-column',
  ],
  [
    'a name that a CTE leaves out',
    'with c as (select id from {orders}) select id from c where status is null',
    'missing-column',
  ],
  [
    'a UNION of uneven branches',
    'select id from {orders} union all select id, total from {orders}',
    'invalid-sql',
  ],
  [
    'a column that is not grouped',
    'select id, status, sum(total) as t from {orders} group by id',
    'invalid-sql',
  ],
  [
    'a number that points at an aggregate',
    'select id, sum(total) as t from {orders} group by 1, 2',
    'invalid-sql',
  ],
  ['an aggregate and no GROUP BY', 'select status, sum(total) as t from {orders}', 'invalid-sql'],
  ['an ungrouped HAVING', "select id from {orders} group by id having status = 'x'", 'invalid-sql'],
  ['an ungrouped ORDER BY', 'select id from {orders} group by id order by total desc', 'invalid-sql'],
  ['an ungrouped operand', 'select id, sum(total) / total as t from {orders} group by id', 'invalid-sql'],
  ['a window in WHERE', 'select id from {orders} where rank() over (order by id) = 1', 'invalid-sql'],
  ['an aggregate in WHERE', 'select 1 as one from {orders} where sum(total) > 0', 'invalid-sql'],
  ['nested aggregates', 'select max(count(id)) as n from {orders}', 'invalid-sql'],
  [
    'one CTE twice',
    'with c as (select id from {orders}), c as (select 1 id) select id from c',
    'invalid-sql',
  ],
  [
    'a subquery too wide',
    'select id from {orders} where id in (select id, region from {stores})',
    'invalid-sql',
  ],
  ['a number beyond its columns', 'select id from {orders} order by 2', 'invalid-sql'],
  ['an ambiguous name', 'select id from {orders} o join {stores} s on o.id = s.id', 'ambiguous-name'],
])('new SQL with %s is breaking', (_, sql, kind) => {
  const { changes } = check(shop(), shop(undefined, report(sql)));
  expect(changes.filter(({ status }) => status === 'breaking').map((change) => change.kind)).toEqual([kind]);
});

test.each([
  'select status, sum(total) over () as t from {orders}',
  'select status, sum(sum(total)) over () as t from {orders} group by status',
  'select id + 1 as n, sum(total) as t from {orders} group by id + 1 having t > 0 order by n, max(status)',
  'select id from {orders} o where exists (select 1 from {stores} s group by s.id having s.id > o.total)',
  'select id from {orders} group by id having exists (select 1 from {stores} where region > max(status))',
  'select id from {orders} where (id, status) in (select id, region from {stores})',
  'with c as (select id, sum(total) as t from {orders} group by id) select id, t from c where t > 0',
])('%s is sound', (sql) => {
  expect(check(shop(), shop(undefined, report(sql))).verdict).toBe('safe');
});

test.each([
  ['a model that does not parse', report('select id from {orders} where id < 0 and')],
  ['a test that does not parse', singularTest('select id from {orders} where total < 0 and')],
  ['a hook that does not parse', set({ 'post-hook': ['insert into audit select count(* from {{ this }}'] })],
  [
    'a hook on a table outside the project',
    set({ 'post-hook': ['insert into audit select 1 from {{ this }}'] }),
  ],
  ['an unknown materialization', set({ materialized: 'tabel' })],
])('%s cannot be told when it is new, and is let be when it is not', (_, part) => {
  expect(answerOf(shop(), shop(undefined, part))[0]).toBe('cannot-tell');
  expect(answerOf(shop(undefined, part), shop(undefined, part))).toEqual(['safe']);
});

test('a window that is not defined cannot be told', () => {
  expect(answerOf(shop(), shop(having('id', 'id, rank() over w as place')))[0]).toBe('cannot-tell');
});

test('a source that names another table cannot be told until its columns are listed', () => {
  const side = (written, rest) => ({ ...shop(), nodes: { raw_orders: written }, ...rest });
  const base = side({ unrendered_schema: 'raw' });
  const after = (written, hasCatalog = false) => answerOf(base, side(written, { hasCatalog }))[0];
  expect([
    after({ unrendered_schema: 'landing' }),
    after({ identifier: 'orders_v2' }),
    after({ unrendered_schema: 'landing' }, true),
    after({ unrendered_schema: 'raw' }),
    after({}),
  ]).toEqual(['cannot-tell', 'cannot-tell', 'safe', 'safe', 'safe']);
});
