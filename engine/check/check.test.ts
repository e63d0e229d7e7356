import { describe, expect, test } from 'vitest';
import { COVERED, check } from '@/test/pull-request';
import { aspects, chart, field, queriedAt, short, table, tags, typed } from '@/test/records';

const name = (place) =>
  short(place)
    .replace(/^(dbt:)?db\.\w+\./, '')
    .replace('/', '.');
const changesOf = ({ changes }) => changes.map((change) => `${change.kind} ${name(change)} ${change.status}`);
const affectedOf = ({ affected }) => affected.map((place) => `${name(place)} ${place.effect}`);

const BASE = {
  sources: { orders: 'id, total:DOUBLE, status:VARCHAR', refunds: 'id, total:DOUBLE, status:VARCHAR' },
  models: {
    stg: 'select id, total, status from {orders}',
    mart: "select id, total * 2 as doubled from {stg} where status = 'paid'",
  },
};
const edit = (models, more = {}, base = BASE) => ({
  ...base,
  ...more,
  models: { ...base.models, ...models },
});
const withOrders = (orders, models = {}, base = BASE) =>
  edit(models, { sources: { ...base.sources, orders } }, base);

describe('is no change', () => {
  test.each([
    ['another schema', BASE],
    [
      'formatting, case and comments',
      edit({
        mart: "-- Paid orders\nSELECT\n  ID, /* twice */ (2 * o.TOTAL) AS doubled\nFROM {stg} AS o\nWHERE 'paid' = status",
      }),
    ],
    ['a moved file', edit({}, { nodes: { mart: { original_file_path: 'models/marts/mart.sql' } } })],
    [
      'a CTE',
      edit({
        mart: "with paid as (select * from {stg} where status = 'paid') select id, total * 2 as doubled from paid",
      }),
    ],
    ['another order of columns', edit({ stg: 'select status, total, id from {orders}' })],
    [
      'a head that has been built, against a base that has not',
      edit({}, { built: { stg: 'ID, TOTAL:DOUBLE, STATUS:VARCHAR' } }),
    ],
  ])('%s', (_, head) => {
    expect(check(BASE, head, { policy: {}, isStrict: true })).toMatchObject({
      verdict: 'safe',
      changes: [],
      findings: [],
    });
  });

  test('an incremental model that compiles without its condition in a fresh schema', () => {
    const incremental = (condition) =>
      edit(
        {},
        {
          nodes: {
            stg: {
              config: { materialized: 'incremental' },
              compiled_code: `select id, total, status from db.raw.orders ${condition}`,
            },
          },
        },
      );
    expect(check(incremental('where id > 100'), incremental('')).changes).toEqual([]);
  });
});

describe('finds', () => {
  const paid = (text) => edit({ mart: `select ${text}` });
  test.each([
    [
      'a drop',
      edit({ stg: 'select id, status from {orders}' }),
      ['drop stg.total breaking'],
      ['mart.doubled hard-break'],
    ],
    [
      'a rename',
      edit({ stg: 'select id, total as amount, status from {orders}' }),
      ['rename stg.total breaking'],
      ['mart.doubled hard-break'],
    ],
    [
      'a drop that only a filter needs',
      edit({ stg: 'select id, total from {orders}' }),
      ['drop stg.status breaking'],
      ['mart hard-break'],
    ],
    [
      'a drop in a source',
      withOrders('id, status:VARCHAR'),
      ['drop orders.total breaking'],
      ['stg.total hard-break', 'mart.doubled hard-break'],
    ],
    [
      'a narrowing',
      withOrders('id, total:INTEGER, status:VARCHAR'),
      ['retype orders.total breaking'],
      ['stg.total silent-break', 'mart.doubled silent-break'],
    ],
    ['a widening', withOrders('id:BIGINT, total:DOUBLE, status:VARCHAR'), ['retype orders.id safe'], []],
    [
      'a new column and a new model',
      edit({ stg: 'select id, total, status, 1 as one from {orders}', extra: 'select id from {stg}' }),
      ['add stg.one safe', 'add extra safe'],
      [],
    ],
    [
      'a drop that nothing reads',
      paid("id from {stg} where status = 'paid'"),
      ['drop mart.doubled safe'],
      [],
    ],
    [
      'an expression',
      paid("id, total * 3 as doubled from {stg} where status = 'paid'"),
      ['expression mart.doubled listed'],
      [],
    ],
    [
      'a filter',
      paid("id, total * 2 as doubled from {stg} where status = 'open'"),
      ['filter mart listed'],
      [],
    ],
    [
      'a DISTINCT',
      paid("distinct id, total * 2 as doubled from {stg} where status = 'paid'"),
      ['filter mart listed'],
      [],
    ],
    [
      'a LIMIT',
      paid("id, total * 2 as doubled from {stg} where status = 'paid' limit 10"),
      ['filter mart listed'],
      [],
    ],
    [
      'another source',
      edit({ stg: 'select id, total, status from {refunds}' }),
      ['id', 'total', 'status'].map((column) => `expression stg.${column} listed`),
      [],
    ],
    [
      'only the new model, when one is put in between',
      edit({ mid: 'select * from {stg}', mart: BASE.models.mart.replace('stg', 'mid') }),
      ['add mid safe'],
      [],
    ],
  ])('%s', (_, head, changes, affected) => {
    const report = check(BASE, head);
    expect([changesOf(report), affectedOf(report)]).toEqual([changes, affected]);
  });

  test('a change of join', () => {
    const joined = (side) =>
      edit({ both: `select orders.id from {orders} ${side} join {refunds} on orders.id = refunds.id` });
    expect(check(joined('left'), joined('inner')).changes).toMatchObject([
      { kind: 'filter', before: 'left join refunds.id' },
    ]);
  });

  test('a drop that a stale catalog.json still lists', () => {
    const built = { stg: 'id, total:DOUBLE, status:VARCHAR', mart: 'id, doubled:DOUBLE' };
    const report = check(edit({}, { built }), edit({ stg: 'select id, status from {orders}' }, { built }));
    expect([changesOf(report), affectedOf(report)]).toEqual([
      ['drop stg.total breaking'],
      ['mart.doubled hard-break'],
    ]);
  });

  test('a rename and a new column that a stale catalog.json has yet to list', () => {
    const built = { stg: 'id, total:DOUBLE, status:VARCHAR', mart: 'id, doubled:DOUBLE' };
    const head = edit({ stg: 'select id, total as amount, status, 1 as one from {orders}' }, { built });
    expect(changesOf(check(edit({}, { built }), head))).toEqual([
      'rename stg.total breaking',
      'add stg.one safe',
    ]);
  });

  test('the drop of a column that neither catalog.json lists', () => {
    const built = { stg: 'id, status:VARCHAR', mart: 'id, doubled:DOUBLE' };
    const report = check(edit({}, { built }), edit({ stg: 'select id, status from {orders}' }, { built }));
    expect([changesOf(report), affectedOf(report)]).toEqual([
      ['drop stg.total breaking'],
      ['mart.doubled hard-break'],
    ]);
  });

  test('one cause where stars and copies hand a change on', () => {
    const base = edit(
      { stg: 'select * from {orders}' },
      { built: { stg: 'id, total:DOUBLE, status:VARCHAR' } },
    );
    const after = (orders) =>
      changesOf(check(base, { ...withOrders(orders, {}, base), built: { stg: orders } }));
    expect(after('id, status:VARCHAR')).toEqual(['drop orders.total breaking', 'drop stg.total follows']);
    expect(after('id, total:INTEGER, status:VARCHAR')).toEqual([
      'retype orders.total breaking',
      'retype stg.total follows',
    ]);
  });

  test('a break in a join, where the missing name could be either table’s', () => {
    const base = edit({
      fee: 'select 1 as id, 2 as fee',
      mart: 'select total + fee as gross from {stg} join {fee} using (id)',
    });
    expect(affectedOf(check(base, edit({ stg: 'select id, status from {orders}' }, {}, base)))).toEqual([
      'mart.gross hard-break',
    ]);
  });

  test('a new column in one branch of a UNION, but not in both', () => {
    const base = edit({ every: 'select * from {orders} union all select * from {refunds}' });
    const wider = 'id, total:DOUBLE, status:VARCHAR, note:VARCHAR';
    expect(affectedOf(check(base, withOrders(wider, {}, base)))).toEqual(['every hard-break']);
    expect(check(base, { ...base, sources: { orders: wider, refunds: wider } }).verdict).toBe('safe');
  });
});

describe('SQL that names a column which its table lacks', () => {
  const built = { stg: 'id, total:DOUBLE, status:VARCHAR', mart: 'id, doubled:DOUBLE' };
  const missingIn = (head, base = BASE) => {
    const report = check(base, head);
    const changes = report.changes.filter(({ kind }) => kind === 'missing-column');
    return [report.verdict, ...affectedOf({ affected: changes.flatMap(({ affected }) => affected) })];
  };

  test.each([
    ['a model', { mart: "select id, totl * 2 as doubled from {stg} where status = 'paid'" }],
    ['a filter', { mart: "select id, total * 2 as doubled from {stg} where state = 'paid'" }],
  ])('breaks %s, when the table is a model that names its outputs', (_, models) => {
    expect(missingIn(edit(models))).toEqual(['breaking', 'mart hard-break']);
  });

  test.each([[{}], [{ built }]])('breaks a new model that reads what the same change drops', (more) => {
    const models = {
      stg: 'select id, total from {orders}',
      mart: 'select id, total * 2 as doubled from {stg}',
    };
    const head = edit({ ...models, extra: 'select status from {stg}' }, more);
    expect(missingIn(head, edit({}, more))).toEqual(['breaking', 'extra hard-break']);
  });

  test('cannot be judged when the schema is only listed, and may be out of date', () => {
    const head = edit({ stg: 'select id, amount as total, status from {orders}' });
    expect(missingIn(head)).toEqual(['cannot-tell', 'stg unconfirmed']);
    expect(missingIn(head, head)).toEqual(['safe']);
  });

  test('is no fault when only a stale catalog.json lacks it', () => {
    const models = {
      stg: 'select id, total, status, 1 as one from {orders}',
      extra: 'select one from {stg}',
      later: 'select one from {every}',
    };
    const base = edit({ every: 'select * from {stg}' }, { built: { ...built, every: built.stg } });
    expect(missingIn(edit(models, {}, base), base)).toEqual(['safe']);
  });
});

describe('a consumer', () => {
  const renamed = 'select id, total as amount, status from {orders}';
  const tile = chart('tile', ['dbt:db.prod.mart/doubled']);

  test.each([
    ['follows the rename', edit({ stg: renamed, mart: BASE.models.mart.replace('total', 'amount') })],
    [
      'keeps the old name',
      withOrders('id, amount:DOUBLE, status:VARCHAR', {
        stg: 'select id, amount as total, status from {orders}',
      }),
    ],
    [
      'casts the type back',
      withOrders('id, total:VARCHAR, status:VARCHAR', {
        stg: 'select id, cast(total as double) as total, status from {orders}',
      }),
    ],
  ])('that %s in the same pull request is fixed', (_, head) => {
    const report = check(BASE, head, { beyond: [tile] });
    expect([report.verdict, report.affected, report.changes[0].fixed.length]).toEqual(['safe', [], 1]);
  });

  test('that is deleted is fixed, and breaks its own readers', () => {
    const report = check(BASE, { ...BASE, models: { stg: renamed } }, { beyond: [tile] });
    expect([changesOf(report), affectedOf(report)]).toEqual([
      ['rename stg.total safe', 'drop mart breaking'],
      ['tile hard-break'],
    ]);
  });

  test('beyond the project is found through --from', () => {
    const head = edit({ mart: "select id from {stg} where status = 'paid'" });
    expect(
      affectedOf(check(BASE, head, { beyond: [tile, chart('other', ['dbt:db.prod.mart/id'])] })),
    ).toEqual(['tile hard-break']);
  });

  test('that is an exposure is unconfirmed', () => {
    const base = { ...BASE, exposures: { filing: 'mart' } };
    const report = check(base, edit({ mart: "select id from {stg} where status = 'paid'" }, {}, base));
    expect([report.verdict, report.affected]).toMatchObject(['cannot-tell', [{ effect: 'unconfirmed' }]]);
  });
});

describe('the verdict', () => {
  const tripled = edit({ stg: 'select id, total / 100 as total, status from {orders}' });
  const dropped = edit({ stg: 'select id, status from {orders}' });
  const dark = { platforms: [...COVERED.platforms, { name: 'tableau', connected: false }] };

  test('changed logic is listed with its consumers, and fails only when strict', () => {
    const report = check(BASE, tripled, { policy: dark });
    expect(report).toMatchObject({
      verdict: 'safe',
      affected: [],
      changes: [{ before: 'orders.total', after: 'orders.total / 100' }],
    });
    expect(affectedOf(report.changes[0])).toEqual(['mart.doubled silent-break']);
    expect(check(BASE, tripled, { isStrict: true }).verdict).toBe('breaking');
  });

  test('a drop with no visible reader cannot be told on a dark graph, and a break outranks that', () => {
    expect(
      check(BASE, edit({ mart: "select id from {stg} where status = 'paid'" }), { policy: dark }).verdict,
    ).toBe('cannot-tell');
    expect(check(BASE, dropped, { policy: dark })).toMatchObject({
      verdict: 'breaking',
      coverage: { blindSpots: [{ platform: 'tableau' }] },
    });
  });

  test.each([
    [{ asset: 'stg', column: 'TOTAL' }, 'safe'],
    [{ asset: 'model.shop.stg' }, 'safe'],
    [{ asset: 'stg', column: 'status' }, 'breaking'],
    [{ asset: 'stg', until: '2027-01-14' }, 'breaking'],
  ])('with the accepted break %j it is %s', (entry, verdict) => {
    const policy = { ...dark, acceptedBreaks: [{ ...entry, reason: 'Agreed with Finance' }] };
    const report = check(BASE, dropped, { policy });
    expect([report.verdict, report.changes[0].acceptedBecause]).toEqual([
      verdict,
      verdict === 'safe' ? 'Agreed with Finance' : undefined,
    ]);
  });

  test('edited code that cannot be read is never passed in silence', () => {
    const python = (code, built) => edit({ step: code }, { built, nodes: { step: { language: 'python' } } });
    expect(changesOf(check(python('x = 1'), python('x  =  1 # one')))).toEqual([]);
    expect(changesOf(check(python('x = 1'), python('x = 2')))).toEqual(['unreadable step cannot-tell']);
    expect(changesOf(check(python('x = 1', { step: 'x' }), python('x = 2', { step: 'x' })))).toEqual([
      'unreadable step listed',
    ]);
  });
});

test('only the findings that the pull request introduces are reported', () => {
  const base = {
    sources: { people: 'id, email:VARCHAR, phone:VARCHAR' },
    models: { old: 'select email from {people}' },
  };
  const beyond = ['email', 'phone'].flatMap((column) =>
    aspects(field(`dbt:db.raw.people/${column}`), { globalTags: tags(['PII']) }),
  );
  const leaks = (head) =>
    check(base, head, { beyond })
      .findings.filter(({ detector }) => detector === 'pii-regression')
      .map(({ columns }) => columns);
  expect(check(base, base, { beyond }).findings).toEqual([]);
  // The finding stood before, and has got worse by a column.
  expect(leaks(edit({ fresh: 'select phone from {people}' }, {}, base))).toEqual([['email', 'phone']]);
});

describe('artifacts that were only parsed', () => {
  const built = { stg: 'id, total:DOUBLE, status:VARCHAR', mart: 'id, doubled:DOUBLE' };
  const parsed = (side) => ({
    ...side,
    nodes: Object.fromEntries(Object.keys(side.models).map((model) => [model, { compiled_code: null }])),
  });

  test('cannot clear an edit, whatever an older catalog.json says', () => {
    const head = edit({ stg: 'select id, status from {orders}' }, { built });
    expect(changesOf(check({ ...BASE, built }, parsed(head)))).toEqual(['unreadable stg cannot-tell']);
  });

  test('say which models were not compared', () => {
    const { summary, notChecked } = check({ ...BASE, built }, parsed({ ...BASE, built }));
    expect(summary).toContain('2 tables could not be compared');
    expect(notChecked.at(-1).reason).toMatch(/^A side has no compiled SQL for \w+ and \w+,/);
  });

  test('do not make an old finding new', () => {
    const base = {
      sources: { people: 'id, email:VARCHAR', staff: 'id, phone:VARCHAR' },
      models: { old: 'select email from {people}', kept: 'select id from {staff}' },
    };
    const beyond = ['people/email', 'staff/phone'].flatMap((column) =>
      aspects(field(`dbt:db.raw.${column}`), { globalTags: tags(['PII']) }),
    );
    const { findings, notChecked } = check(
      parsed(base),
      edit({ fresh: 'select phone from {staff}' }, {}, base),
      { beyond },
    );
    expect(findings.map(({ columns }) => columns)).toEqual([['phone']]);
    expect(notChecked.at(-2).reason).toMatch(/^1 finding lies where the base has no compiled SQL/);
  });
});

describe('two exports', () => {
  const orders = (types) => table('db.s.orders', null, typed(types));
  const report = (from) => table('db.s.report', 'sum', { from, reads: ['db.s.orders'] });
  const base = [
    orders({ id: 'int', total: 'float' }),
    report({ sum: 'db.s.orders/total as SQL: sum(total)' }),
  ];

  test.each([
    ['a reader whose lineage still names the column', report({ sum: 'db.s.orders/total' }), 'breaking'],
    ['a reader that has lost its source', report({}), 'breaking'],
    [
      'a reader that has another, and may still filter on it',
      report({ sum: 'db.s.orders/id' }),
      'cannot-tell',
    ],
  ])('%s', (_, reader, verdict) => {
    expect(check(base, [orders({ id: 'int' }), reader]).verdict).toBe(verdict);
  });

  test('a stated expression is compared without its layout', () => {
    const stating = (text) =>
      changesOf(check(base, [base[0], report({ sum: `db.s.orders/total as SQL: ${text}` })]));
    expect([stating('SUM( total )'), stating('avg(total)')]).toEqual([[], ['expression report.sum listed']]);
  });

  test('a table that has lost its schema cannot be judged', () => {
    const lost = check(base, [table('db.s.orders', null), base[1]]);
    expect([changesOf(lost), affectedOf(lost)]).toEqual([
      ['lost-schema orders cannot-tell'],
      ['report unconfirmed'],
    ]);
  });

  test('a deleted table breaks what still reads it', () => {
    expect(affectedOf(check(base, [base[1]]))).toEqual(['report hard-break']);
  });
});

test('a column that nothing reads but people query cannot be dropped until that is accepted', () => {
  const head = edit({ mart: "select id from {stg} where status = 'paid'" });
  const beyond = table('dbt:db.prod.mart', null, queriedAt(Date.UTC(2027, 0, 14), 400, { doubled: 340 }));
  expect(check(BASE, head).verdict).toBe('safe');
  expect(check(BASE, head, { beyond })).toMatchObject({
    verdict: 'cannot-tell',
    changes: [{ summary: expect.stringContaining('mart.doubled was queried 340 times this month.') }],
  });
  const acceptedBlindSpots = [
    { asset: 'db.prod.mart', only: 'queried', reason: 'Told', until: '2099-01-01' },
  ];
  expect(check(BASE, head, { beyond, policy: { ...COVERED, acceptedBlindSpots } }).verdict).toBe('safe');
});

test("a rename whose readers are all adapted passes if only the pipeline's account queries the column", () => {
  const head = edit({
    stg: 'select id, total as amount, status from {orders}',
    mart: "select id, amount * 2 as doubled from {stg} where status = 'paid'",
  });
  const verdictWith = (...users) => {
    const usage = queriedAt(Date.UTC(2027, 0, 14), 30, { total: 30 }, users);
    return check(BASE, head, { beyond: table('dbt:db.prod.stg', null, usage) }).verdict;
  };
  expect([verdictWith('dbt'), verdictWith('dbt', 'ana')]).toEqual(['safe', 'cannot-tell']);
});
