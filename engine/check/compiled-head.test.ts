import { describe, expect, test } from 'vitest';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { applyArtifacts } from '@/engine/catalog/dbt/apply-artifacts';
import { reviewChange } from '@/engine/change/review-change';
import { parsePolicy } from '@/engine/policy/policy';
import { artifactsOf } from '@/test/dbt';
import {
  answerOf,
  contract,
  genericTest,
  having,
  set,
  shop,
  singularTest,
  templated,
  without,
} from '@/test/dbt-sites';
import { COVERED, check } from '@/test/pull-request';
import { table, typed } from '@/test/records';
import { catalogOfStore, view } from '@/test/sql';

const report = (sql) => ({ models: { report: sql } });
const changing = (columns, ...parts) => answerOf(shop(undefined, ...parts), shop(columns, ...parts));

function impactOf(side, place, change) {
  const store = new AspectStore();
  applyArtifacts(store, artifactsOf(side));
  const [asset, ...path] = place.split('.');
  const request = { asset, column: path.join('.'), change };
  const review = reviewChange(catalogOfStore(store), parsePolicy(COVERED, 'policy'), request, 0);
  return review.affected.map(({ location, effect }) => `${location?.file} ${effect}`);
}

describe('an ephemeral model', () => {
  const inlining = (columns, reader = 'status') => {
    const body = `select ${columns} from orders`;
    const compiled = `with __dbt__cte__paid as (${body}) select ${reader} from __dbt__cte__paid`;
    return {
      models: { paid: `select ${columns} from {orders}`, report: `select ${reader} from {paid}` },
      nodes: { paid: { config: { materialized: 'ephemeral' } }, report: { compiled_code: compiled } },
    };
  };

  test('has columns of its own to lose', () => {
    const after = (columns) =>
      check(shop(undefined, inlining('id, status')), shop(undefined, inlining(columns)));
    expect(after('id').changes).toMatchObject([
      { title: 'Dropping paid.status', status: 'breaking', location: { file: 'models/paid.sql' } },
    ]);
    expect(after('status').verdict).toBe('safe');
  });

  test('is named as the file to edit, and fails its readers even where they leave the column', () => {
    expect(changing(without('total'), inlining('total, status'))).toEqual([
      'breaking',
      'paid.total hard-break',
      'report hard-break',
    ]);
  });

  test('hands a drop on under a star', () => {
    expect(changing(without('status'), inlining('*'))).toEqual(['breaking', 'report.status hard-break']);
    expect(changing(without('total'), inlining('*'))).toEqual(['safe']);
  });

  test("does not make its reader's own SQL pass for uncompiled", () => {
    const own = 'c as (select status, 1 as total from {paid}) select * from c';
    const part = inlining('*');
    part.models.report = `with ${own}`;
    part.nodes.report.compiled_code = `with __dbt__cte__paid as (select * from orders), ${own.replace('{paid}', '__dbt__cte__paid')}`;
    expect(changing(without('total'), part)).toEqual(['safe']);
  });

  test('can be asked about, with its tests', () => {
    const side = shop(
      undefined,
      inlining('id, status'),
      genericTest('unique', { column_name: 'status' }, { parents: ['paid'] }),
    );
    expect(impactOf(side, 'paid.status', { kind: 'drop' })).toEqual([
      'models/report.sql hard-break',
      'models/shop.yml hard-break',
    ]);
  });
});

describe('a name that a table gains', () => {
  const WIDER = having('id', "id, 'x' as region");
  const joined = (items) => report(`select ${items} from {orders} o join {stores} s on o.id = s.id`);
  test.each([
    ['makes a bare name ambiguous', WIDER, joined('region'), ['breaking', 'report hard-break']],
    [
      'does so by a rename',
      having('status', 'status as region'),
      joined('region'),
      ['breaking', 'report hard-break'],
    ],
    [
      'takes over a later output under a star',
      WIDER,
      joined('o.*, s.region'),
      ['breaking', 'report silent-break'],
    ],
    ['leaves a qualified name alone', WIDER, joined('s.region'), ['safe']],
  ])('%s', (_, columns, reader, answer) => {
    expect(changing(columns, reader)).toEqual(answer);
  });

  test('is harmless once the reader is qualified', () => {
    expect(answerOf(shop(undefined, joined('region')), shop(WIDER, joined('s.region')))).toEqual(['safe']);
  });

  test('can be asked about', () => {
    expect(impactOf(shop(undefined, joined('region')), 'orders.region', { kind: 'add' })).toEqual([
      'models/report.sql hard-break',
    ]);
  });
});

describe('the field of a struct', () => {
  const readers = {
    models: { copy: 'select sale from {orders}', report: 'select sale.at.hour as h from {copy}' },
  };
  const side = (fields) => shop(`id, {'total': total, 'at': {${fields}}} as sale`, readers);
  const BASE = side("'day': 1, 'hour': 2");

  test('breaks only what names it, behind a copy of the whole', () => {
    expect(answerOf(BASE, side("'day': 1"))).toEqual(['breaking', 'report.h hard-break']);
    expect(answerOf(BASE, side("'hour': 2, 'week': 3"))).toEqual(['safe']);
    expect(impactOf(BASE, 'orders.sale.at.hour', { kind: 'drop' })).toEqual(['models/report.sql hard-break']);
  });
});

describe('a type that only the SQL declares', () => {
  const AS_TEXT = having('total', 'cast(total as varchar) as total');
  test.each([
    ['breaks a sum', AS_TEXT, 'sum(total) as t', ['breaking', 'report.t silent-break']],
    [
      'may come from a function',
      having('total', "total || '' as total"),
      'sum(total) as t',
      ['breaking', 'report.t silent-break'],
    ],
    ['leaves a cast back alone', AS_TEXT, 'cast(total as double) as t', ['safe']],
    [
      'breaks a cast back of other values',
      having('total', "'EUR' || total as total"),
      'cast(total as double) as t',
      ['breaking', 'report.t silent-break'],
    ],
    ['leaves a count alone', AS_TEXT, 'count(total) as t', ['safe']],
    [
      'is not brought back by a cast once it has narrowed',
      having('total', 'cast(total as int) as total'),
      'cast(total as double) as t',
      ['breaking', 'report.t silent-break'],
    ],
    ['may widen', having('id', 'cast(id as bigint) as id'), 'sum(id) as t', ['safe']],
  ])('%s', (_, columns, items, answer) => {
    expect(changing(columns, report(`select ${items} from {orders}`))).toEqual(answer);
  });

  test('is not hidden by a rename, or by an edit that is beside the point', () => {
    const base = shop(undefined, report('select sum(total) as t from {orders}'));
    expect(answerOf(base, shop(AS_TEXT, report('select sum(total) + 1 as t from {orders}')))[0]).toBe(
      'breaking',
    );
    const renamed = shop(
      having('total', 'cast(total as varchar) as amount'),
      report('select sum(amount) as t from {orders}'),
    );
    expect(answerOf(base, renamed)[0]).toBe('breaking');
  });

  test("counts in an export whose schema still has the view's old type", () => {
    const side = (item) => [
      table('db.s.t', null, typed({ code: 'varchar' })),
      view('db.s.v', null, `select ${item} as code from db.s.t`, typed({ code: 'varchar' })),
    ];
    expect(check(side('code'), side('cast(code as date)')).changes[0]).toMatchObject({
      kind: 'retype',
      after: 'date',
    });
  });
});

describe('code that cannot be read', () => {
  const python = (code) => ({
    models: { step: `${code} {orders}` },
    nodes: { step: { language: 'python' } },
  });

  test('cannot be cleared by a catalog that may be older than its edit, once something reads it', () => {
    const side = (code) => ({
      ...shop(undefined, python(code), genericTest('unique', { column_name: 'x' }, { parents: ['step'] })),
      built: { step: 'x' },
    });
    expect(answerOf(side('x = 1'), side('y = 1'))).toEqual(['cannot-tell', 'test unconfirmed']);
  });

  test('may be new, and name a column that the same change drops', () => {
    const after = (code) => answerOf(shop(), shop(without('status'), python(code)));
    expect([after('rows["status"]'), after('rows["id"]')]).toEqual([
      ['cannot-tell', 'step unconfirmed'],
      ['safe'],
    ]);
  });
});

test("a macro's list cannot show what it leaves out, where it was compiled with no table", () => {
  const side = (except, list) =>
    shop(
      undefined,
      templated(
        'wide',
        `select {{ dbt_utils.star(ref('orders'), except=[${except}]) }} from {orders}`,
        `select ${list} from {orders}`,
      ),
      report('select id, status from {wide}'),
    );
  const base = side('', 'id, total, status, placed_at');
  expect(answerOf(base, side("'status'", '/* no columns */ *'))).toEqual([
    'cannot-tell',
    'report unconfirmed',
  ]);
  expect(answerOf(base, side('', '*'))).toEqual(['safe']);
  expect(answerOf(base, side("'total'", 'id, status, placed_at'))).toEqual(['safe']);
});

describe('a star whose columns are counted', () => {
  const WIDER = having('id', 'id, 1 as one');
  const copy = { models: { copy: 'select id, total, status, placed_at from {raw_orders}' } };
  test.each([
    ['beside GROUP BY', report('select *, count(*) as n from {orders} group by 1, 2, 3, 4')],
    [
      'in a subquery',
      report('select 1 as n from {copy} where (id, total, status, placed_at) in (select * from {orders})'),
    ],
    ["in a test's EXCEPT", singularTest('select * from {orders} except select * from {copy}')],
    ["in a hook's INSERT", set({ 'post-hook': ['insert into audit.log select * from {{ this }}'] })],
  ])('%s is broken by a new column and by a drop', (_, part) => {
    expect([WIDER, without('total')].map((columns) => changing(columns, copy, part)[0])).toEqual([
      'breaking',
      'breaking',
    ]);
    expect(impactOf(shop(undefined, copy, part), 'orders.one', { kind: 'add' })[0]).toMatch(/hard-break$/);
  });

  test('in a UNION is broken by another order, and not by a column that both sides gain', () => {
    const both = report('select * from {orders} union all select * from {copy}');
    expect(changing('total, id, status, placed_at', copy, both)).toEqual(['breaking', 'report hard-break']);
    const test = singularTest('select * from {orders} except select * from {copy}');
    const wider = { models: { copy: `select ${WIDER} from {raw_orders}` } };
    expect(answerOf(shop(undefined, copy, both, test), shop(WIDER, wider, both, test))).toEqual(['safe']);
  });
});

test('an output that loses its alias is dropped, whatever catalog.json lists in its place', () => {
  const side = (item) => ({
    ...shop(having('total', item), report('select total from {orders}')),
    built: { orders: 'id, total:DOUBLE, status:VARCHAR, placed_at:TIMESTAMP' },
  });
  for (const item of ['abs(total)', 'total::double'])
    expect(answerOf(side(`${item} as total`), side(item))[0]).toBe('breaking');
});

test('a contract needs a cast once a number is made in a new way', () => {
  const side = (item) => shop(item, contract('orders', 'n:integer'));
  const after = (item) => answerOf(side('max(id) as n'), side(item))[0];
  expect(['sum(id) as n', 'cast(sum(id) as integer) as n', 'min(id) as n'].map(after)).toEqual([
    'cannot-tell',
    'safe',
    'safe',
  ]);
});

test.each(['*', 'coalesce(total, 0) as total'])(
  'it does so too where a contract selects %s of it',
  (items) => {
    const side = (item) => ({
      ...shop(item, report(`select ${items} from {orders}`), contract('report', 'total:integer')),
      built: { orders: 'total:INTEGER' },
    });
    const after = (item) => answerOf(side('id as total'), side(item))[0];
    expect(['id / 100 as total', 'cast(id / 100 as integer) as total'].map(after)).toEqual([
      'cannot-tell',
      'safe',
    ]);
  },
);

test('a contract must give each column a type', () => {
  const side = (columns) => shop('id', contract('orders', columns));
  expect(answerOf(side('id:integer'), side('id'))).toEqual(['breaking', 'contract hard-break']);
});

test('a table that is neither a CTE nor a node cannot be told', () => {
  const side = (cte) =>
    shop(undefined, report(`with ${cte} as (select id from {orders}) select id from paid`));
  expect(answerOf(side('paid'), side('payd'))).toEqual(['cannot-tell', 'report unconfirmed']);
});

test('a column that goes from a branch which was not compiled cannot be told', () => {
  const side = (inProduction) =>
    shop(
      undefined,
      templated(
        'sized',
        `select id {% if var('prod') %}${inProduction}{% else %}, 0 as size{% endif %} from {orders}`,
        'select id, 0 as size from {orders}',
      ),
      report('select size from {sized}'),
    );
  const after = (edit) => answerOf(side(', total as size'), side(edit));
  expect([after(''), after(', id as size')]).toEqual([['cannot-tell', 'sized unconfirmed'], ['safe']]);
});

test.each([
  ['names by position', without('total'), 'select b from {orders} as o (a, b)'],
  ['an alias', having('id', 'id, 1 as twice'), 'select total * 2 as twice, twice + 1 as more from {orders}'],
])('unedited SQL that comes to mean another column, by %s, is not safe', (_, columns, sql) => {
  expect(changing(columns, report(sql))[0]).not.toBe('safe');
});

test('a UNION BY NAME turns a column to NULL, unless all its branches lose it', () => {
  const side = (own, other) =>
    shop(own, {
      models: {
        copy: `select ${other} from {raw_orders}`,
        report: 'select * from {orders} union all by name select * from {copy}',
      },
    });
  const base = side('id, total', 'id, total');
  expect(answerOf(base, side('id', 'id, total'))).toEqual(['breaking', 'report.total silent-break']);
  expect(answerOf(base, side('id', 'id'))).toEqual(['safe']);
});
