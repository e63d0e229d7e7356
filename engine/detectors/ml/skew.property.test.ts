import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { feature, model, table } from '@/test/records';
import { catalogWithSql, view } from '@/test/sql';
import { trainServeSkew } from './train-serve-skew';

const COLUMNS = ['user_id', 'amount', 'fee', 'status', 'paid_on'];
const AGGREGATES = ['sum', 'avg', 'min', 'max', 'count'];
const STATUSES = [['paid'], ['paid', 'sent'], ['open', 'sent'], null];

/** What a feature computes. */
const meanings = fc.record({
  aggregate: fc.constantFrom(...AGGREGATES),
  addsFee: fc.boolean(),
  days: fc.constantFrom(1, 7, 14, 30, 90),
  statuses: fc.constantFrom(...STATUSES),
  floor: fc.constantFrom(null, 0, 10),
});

/** How it is written, which changes nothing. */
const spellings = fc.record({
  platform: fc.constantFrom('snowflake', 'postgres', 'bigquery', 'duckdb'),
  root: fc.constantFrom('orders', 'orders_stream'),
  hops: fc.array(fc.record({ form: fc.constantFrom('view', 'cte', 'subquery'), renames: fc.boolean() }), {
    maxLength: 3,
  }),
  /** For each filter, the hop that applies it. Past the last hop, the final select does. */
  places: fc.array(fc.nat(4), { minLength: 3, maxLength: 3 }),
  statusInAggregate: fc.boolean(),
  mirrors: fc.boolean(),
  inWeeks: fc.boolean(),
  shouts: fc.boolean(),
  groupsByPosition: fc.boolean(),
  servedCopies: fc.nat(2),
});

function conditionsOf({ days, statuses, floor }, { platform, mirrors, inWeeks }, column) {
  const [amount, unit] = inWeeks && days % 7 === 0 ? [days / 7, 'week'] : [days, 'day'];
  const since = {
    snowflake: `dateadd(${unit}, -${amount}, current_date())`,
    postgres: `current_date - interval '${amount} ${unit}s'`,
    bigquery: `date_sub(current_date(), interval ${amount} ${unit})`,
    duckdb: `today() - interval ${amount} ${unit}`,
  }[platform];
  const listed = statuses?.map((status) => `'${status}'`);
  const isOneOf = () =>
    mirrors && listed.length === 1
      ? `${listed[0]} = ${column('status')}`
      : `${column('status')} in (${mirrors ? listed.toReversed() : listed})`;
  return [
    mirrors ? `${since} < ${column('paid_on')}` : `${column('paid_on')} > ${since}`,
    floor !== null && (mirrors ? `not (${column('amount')} <= ${floor})` : `${column('amount')} > ${floor}`),
    listed && isOneOf(),
  ];
}

function pipelineOf(side, meaning, spelling) {
  const { platform, hops, places, mirrors } = spelling;
  const nameOf = (name) => `${platform}:db.${side}.${name}`;
  const records = [table(nameOf(spelling.root), COLUMNS)];
  const placeOf = (at) => (at === 2 && spelling.statusInAggregate ? -1 : Math.min(places[at], hops.length));
  let [from, prefix] = [`db.${side}.${spelling.root}`, ''];
  const column = (name) => `t.${prefix}${name}`;
  const whereAt = (place) => {
    const own = conditionsOf(meaning, spelling, column).filter(
      (condition, at) => condition && placeOf(at) === place,
    );
    return own.length > 0 ? `where ${(mirrors ? own.toReversed() : own).join(' and ')}` : '';
  };
  const store = (name, sql) => {
    records.push(
      view(
        nameOf(name),
        null,
        spelling.shouts
          ? sql.replace(/\b(select|from|where|sum|avg|count)\b/g, (word) => word.toUpperCase())
          : sql,
      ),
    );
    return `db.${side}.${name}`;
  };

  for (const [at, { form, renames }] of hops.entries()) {
    const list = renames ? COLUMNS.map((name) => `${column(name)} as h${at}_${name}`) : '*';
    const sql = `select ${list} from ${from} t ${whereAt(at)}`;
    from =
      form === 'view'
        ? store(`hop_${at}`, sql)
        : form === 'cte'
          ? `(with c as (${sql}) select * from c)`
          : `(${sql})`;
    if (renames) prefix = `h${at}_`;
  }
  const fee = `${platform === 'postgres' || mirrors ? 'coalesce' : 'ifnull'}(${column('fee')}, 0)`;
  const value = meaning.addsFee
    ? mirrors
      ? `${fee} + ${column('amount')}`
      : `(${column('amount')} + ${fee})`
    : column('amount');
  const inner = spelling.statusInAggregate && conditionsOf(meaning, spelling, column)[2];
  const aggregate = `${meaning.aggregate}(${inner ? `case when ${inner} then ${value} end` : value})`;
  const key = spelling.groupsByPosition ? 1 : column('user_id');
  from = store(
    'served_0',
    `select ${column('user_id')}, ${aggregate} as x from ${from} t ${whereAt(hops.length)} group by ${key}`,
  );
  for (let at = 1; at <= spelling.servedCopies; at++) from = store(`served_${at}`, `select * from ${from}`);
  return [...records, feature(`user_${side}.x`, [nameOf(`served_${spelling.servedCopies}`)])];
}

function skewOf(offline, online) {
  const catalog = catalogWithSql([
    ...pipelineOf('offline', ...offline),
    ...pipelineOf('online', ...online),
    model('m', ['user_online.x']),
  ]);
  const { findings, notChecked } = scan({ catalog, policy: DEFAULT_POLICY, detectors: [trainServeSkew] });
  // "Not checked" must not be what keeps it quiet.
  expect(notChecked).toEqual([]);
  return findings.map(({ summary }) => summary);
}

test('rewriting a pipeline in ways that keep its meaning is never skew', () => {
  fc.assert(
    fc.property(meanings, spellings, spellings, (meaning, offline, online) => {
      expect(skewOf([meaning, offline], [meaning, online])).toEqual([]);
    }),
    { numRuns: 150 },
  );
});

test.each(['days', 'statuses', 'floor', 'aggregate'])(
  'changing its %s always is, however it is written',
  (part) => {
    fc.assert(
      fc.property(meanings, meanings, spellings, spellings, (meaning, other, offline, online) => {
        fc.pre(other[part] !== meaning[part]);
        expect(skewOf([meaning, offline], [{ ...meaning, [part]: other[part] }, online])).toHaveLength(1);
      }),
      { numRuns: 40 },
    );
  },
);
