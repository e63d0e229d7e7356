import { expect } from 'vitest';
import { testDetector } from '@/test/detector-tester';
import { feature, featureUrn, model, table } from '@/test/records';
import { view } from '@/test/sql';
import { trainServeSkew } from './train-serve-skew';

const sources = [
  table('db.s.orders', 'user_id, shop_id, amount, fee, status, at:date'),
  table('db.s.users', 'id, referrer_id, tier, seen_at:date'),
];
const features = (names = ['x'], options = {}) => [
  ...names.flatMap((name) => [
    feature(`user_offline.${name}`, ['db.s.off']),
    feature(`user_online.${name}`, ['db.s.on_']),
  ]),
  model(
    'm',
    names.map((name) => `user_offline.${name}`),
    options,
  ),
];
const pair = (offline, online, ...others) => [
  ...sources,
  view('db.s.off', null, offline),
  view('db.s.on_', null, online),
  ...(others.some((records) => records[0]?.entityType === 'mlFeature') ? [] : features()),
  ...others,
];
/** Lineage that the catalog states, with no SQL. */
const stated = (offline, online) => [
  ...sources,
  table('db.s.off', 'x', { from: { x: `db.s.orders/amount${offline && ` as ${offline}`}` } }),
  table('db.s.on_', 'x', { from: { x: `db.s.orders/amount${online && ` as ${online}`}` } }),
  ...features(),
];
const spend = (days, value = 'sum(amount)', from = 'orders') =>
  `select user_id, ${value} as x from ${from} where at > current_date - interval '${days} days' group by user_id`;
/** The marked parts of each row that has any. */
const marks = (records, ...rows) => ({
  records,
  findings: [
    {
      comparisons: [
        {
          rows: expect.toSatisfy((all) => {
            const marked = all
              .map(({ label, cells }) => [
                label,
                ...cells.map((cell) => cell.flatMap((part) => (part.isMarked ? part.text : [])).join('…')),
              ])
              .filter(([, left, right]) => left || right);
            expect(marked).toEqual(rows);
            return true;
          }),
        },
      ],
    },
  ],
});
const doubt = (records, reason) => ({ records, reasons: [reason] });
/** The same in meaning: no finding, and no doubt either. */
const agree = (cases) =>
  Object.fromEntries(Object.entries(cases).map(([name, records]) => [name, { records, reasons: [] }]));

testDetector(trainServeSkew, {
  quiet: {
    'features of unrelated tables that share a name': pair(
      spend(30),
      spend(7),
      feature('user_offline.x', ['db.s.off']),
      feature('shop_online.x', ['db.s.on_']),
    ),
    'a pair that an exception names': {
      records: pair(spend(30), spend(7)),
      policy: {
        exceptions: [
          {
            detector: 'train-serve-skew',
            action: 'suppress',
            asset: featureUrn('user_offline.x'),
            other: featureUrn('user_online.x'),
            reason: 'Meant.',
          },
        ],
      },
    },
  },

  fires: {
    'another window': {
      records: pair(spend(30), spend(7)),
      findings: [
        {
          severity: 'high',
          summary: expect.stringMatching(
            /Training filters by `.*30 days.*`, and serving filters by `.*7 days.*`\. So m is served/,
          ),
          affected: ['x', 'x', 'm', 'm-api'],
        },
      ],
    },
    'a window, marked apart from its spelling': marks(
      pair(
        spend(30),
        'select sum(amount) as x from orders where dateadd(day, -7, current_date()) < at group by user_id',
      ),
      ['Filter', "interval '30 days'", expect.stringMatching(/day…-7/i)],
    ),
    'another aggregate': marks(pair(spend(30), spend(30, 'avg(amount)')), ['Expression', 'sum(…)', 'avg(…)']),
    'another column': marks(pair(spend(30), spend(30, 'sum(fee)')), [
      'Expression',
      'orders.amount',
      'orders.fee',
    ]),
    'another table': marks(
      pair(
        spend(30),
        spend(30, 'sum(amount)', 'refunds'),
        table('db.s.refunds', 'user_id, amount, reason, at'),
      ),
      ['Source', 'orders.amount', 'refunds.amount'],
    ),
    'a filter in a staging model of one side': marks(
      pair(
        spend(30, 'sum(amount)', 'paid'),
        spend(30),
        view('db.s.paid', null, "select * from orders where status = 'paid'"),
      ),
      ['Filter', "orders.status = 'paid'", ''],
    ),
    "a window in a join's condition": marks(
      pair(
        ...[30, 7].map(
          (days) =>
            `select sum(o.amount) as x from users u left join orders o on o.user_id = u.id and o.at > current_date - ${days} group by u.id`,
        ),
      ),
      ['Filter', '30', '7'],
    ),
    'another join key': marks(
      pair(
        ...['id', 'referrer_id'].map(
          (key) => `select sum(amount) as x from orders join users on user_id = ${key} group by user_id`,
        ),
      ),
      ['Join', 'users.id', 'users.referrer_id'],
    ),
    'another grouping': marks(
      pair(...['user_id', 'shop_id'].map((key) => `select sum(amount) as x from orders group by ${key}`)),
      ['Grouping', 'orders.user_id', 'orders.shop_id'],
    ),
    'a point-in-time window of another length': {
      records: pair(
        "select sum(amount) as x from orders join users on id = user_id where at > seen_at - interval '30 days' and at <= seen_at group by user_id",
        spend(7),
      ),
      findings: [{}],
    },
    'expressions that the catalog states': marks(
      stated('SQL: SUM("o"."amount") AS "x"', 'SQL: AVG(amount)'),
      ['Expression', 'sum(…)', 'avg(…)'],
    ),
    'free text that differs in a number': marks(
      stated('total of amount for the last 30 days', 'Total of amount for the last 7 days'),
      ['Expression', '30', '7'],
    ),
    'two features with one wrong window, once': {
      records: pair(
        spend(30, 'count(*) as y, sum(amount)'),
        spend(7, 'count(*) as y, sum(amount)'),
        ...features(['x', 'y']),
      ),
      findings: [{ extent: ['user_online.x', 'user_online.y'] }],
    },
    'one wrong window beneath two feature tables, once': {
      records: pair(
        spend(30),
        spend(7),
        ...features(),
        ...['off', 'on_'].map((name) => view(`db.s.${name}2`, null, `select x * 2 as y from ${name}`)),
        feature('more_offline.y', ['db.s.off2']),
        feature('more_online.y', ['db.s.on_2']),
      ),
      findings: [{ extent: ['more_online.y', 'user_online.x'] }],
    },
    'a number at the end of a very long expression': marks(
      pair(
        ...[30, 7].map(
          (limit) => `select coalesce(${Array(200).fill('amount')}) <= ${limit} as x from orders`,
        ),
      ),
      ['Expression', '30', '7'],
    ),
    'two features with a fault each, twice': {
      records: pair(
        spend(30, 'min(amount) as y, sum(amount)'),
        spend(30, 'max(amount) as y, avg(amount)'),
        ...features(['x', 'y']),
      ),
      findings: [{}, {}],
    },
    'a model that is not deployed, a step lower': {
      records: pair(spend(30), spend(7), ...features(['x'], { deployed: false })),
      findings: [{ severity: 'medium' }],
    },
    'sides from a property and a tag': {
      records: pair(
        spend(30),
        spend(7),
        feature('user_batch.x', ['db.s.off'], { serving: 'OFFLINE' }),
        feature('user_realtime.x', ['db.s.on_'], { labels: ['online'] }),
      ),
      findings: [{}],
    },
    'tables that are named unlike, but share a model and a source': {
      records: pair(
        spend(30),
        spend(7),
        feature('lake.x', ['db.s.off'], { serving: 'offline' }),
        feature('redis.x', ['db.s.on_'], { serving: 'online' }),
        model('m', ['lake.x', 'redis.x']),
      ),
      findings: [{}],
    },
    'a pair that the policy declares': {
      records: pair(
        spend(30),
        spend(7),
        feature('a.total', ['db.s.off/x']),
        feature('b.spend', ['db.s.on_/x']),
      ),
      policy: { ml: { pairs: [{ offline: 'a.total', online: 'b.spend' }] } },
      findings: [{}],
    },
  },

  notChecked: {
    ...agree({
      ...Object.fromEntries(
        [
          ["amount where status in ('a', 'b')", "amount where status = 'b' or status = 'a'"],
          ["amount where status not in ('a', 'b')", "amount where status <> 'a' and status != 'b'"],
          ['amount where status', 'amount where 1 = 1 and status = true'],
          ['amount where not status', 'amount where status is false'],
          [
            "amount where at > current_timestamp - interval '1 day'",
            'amount where at > dateadd(hour, -24, current_timestamp())',
          ],
          [
            'amount where at > current_date - 30',
            "amount where at > current_timestamp::date - interval '30 days'",
          ],
          ['amount', "amount where 'all' is not null"],
          ['year(at)', 'extract(year from at)'],
          ["date_part('month', at)", 'month(at)'],
          ['concat(status, fee)', 'status || fee'],
          ['stddev(amount)', 'stddev_samp(amount)'],
          ['amount::int', 'cast(amount as integer)'],
          ['amount::double precision', 'amount::double'],
          ["count_if(status = 'a')", "sum(case when status = 'a' then 1 else 0 end)"],
          ['count(*) filter (where fee > 0)', 'count(1) where fee > 0'],
        ].map((sides) => [
          `nothing, in ${sides.join(' against ')}`,
          pair(
            ...sides.map(
              (sql) => `select ${sql.replace(/(?<!\()(?: where|$)/, (tail) => ` as x from orders${tail}`)}`,
            ),
          ),
        ]),
      ),
      'nothing, in counting rows or their key': pair(
        'select count(*) as x from users',
        'select count(id) as x from users',
      ),
      'nothing, in a sum of daily sums': pair(
        'select sum(amount) as x from orders group by user_id',
        'select sum(part) as x from (select user_id, sum(amount) as part from orders group by user_id) group by user_id',
      ),
      'nothing, in an incremental filter': pair(
        'select amount as x, at from orders',
        'select amount as x, at from orders where at > (select max(at) from db.s.on_)',
      ),
      'nothing, where serving reads a stream': pair(
        spend(30),
        spend(30, 'sum(amount)', 'staged'),
        table('kafka:purchases', 'user_id, amt, at'),
        table('db.s.staged', 'user_id, amount, at', {
          from: {
            user_id: 'kafka:purchases/user_id',
            amount: 'kafka:purchases/amt as COPY',
            at: 'kafka:purchases/at',
          },
        }),
      ),
      'nothing, where training is cut at each row’s own time': pair(
        "select sum(amount) as x from orders join users on id = user_id where at > seen_at - interval '30 days' and at <= seen_at group by user_id, seen_at",
        spend(30),
      ),
      'nothing, where a wide table joins windows for other features': pair(
        `with a as (${spend(30)}), b as (${spend(7)}) select a.x, b.x as y from a join b using (user_id)`,
        spend(30),
      ),
      'nothing, where those windows are tables of their own': pair(
        'select a.x, b.x as y from a join b on a.user_id = b.user_id',
        spend(30),
        view('db.s.a', null, spend(30)),
        view('db.s.b', null, spend(7)),
      ),
      'nothing, where one side is a copy of the other': pair(spend(30), 'select * from off'),
    }),
    'an edge with no expression': doubt(stated('SQL: SUM(amount)', ''), 'an expression that is unknown'),
    'an operation that is only named': doubt(
      stated('AGGREGATE', 'TRANSFORM'),
      'an expression that is unknown',
    ),
    'stated expressions that agree, since they show no filter': doubt(
      stated('SQL: SUM("o"."amount") AS "x"', 'sum( amount )'),
      'filters that are unknown',
    ),
    'free text in other words': doubt(
      stated('the sum of each amount', 'every amount, added up'),
      'cannot be compared',
    ),
    'a side with no lineage at all': doubt(
      [...sources, view('db.s.off', null, spend(30)), table('db.s.on_', 'x'), ...features()],
      'an expression that is unknown',
    ),
    'a rolling window against a filter': doubt(
      pair(
        "select sum(amount) over (partition by user_id order by at range between interval '30 days' preceding and current row) as x from orders",
        spend(30),
      ),
      'cannot be compared',
    ),
    'a DISTINCT on one side': doubt(
      pair(spend(30), spend(30, 'sum(amount)', '(select distinct * from orders)')),
      'cannot be compared',
    ),
    'a feature known only by its table': doubt(
      pair(spend(30), 'select 1 as y from orders'),
      'no single source column',
    ),
    'features with no side': doubt(
      [...sources, feature('user.amount', ['db.s.orders'])],
      '1 feature has no known side',
    ),
    'a declared pair that names no feature': {
      records: pair(spend(30), spend(30)),
      policy: { ml: { pairs: [{ offline: 'user_offline.x', online: 'gone' }] } },
      reasons: ['The policy pairs user_offline.x with gone'],
    },
  },
});
