import { expect, test } from 'vitest';
import { createSummarizer } from '@/engine/catalog/asset-summary';
import { parsePolicy } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { planOf } from '@/engine/writeback/proposals/plan';
import { proposalOf } from '@/engine/writeback/proposals/proposal';
import { catalogOf, short, storeOf, table, urn } from '@/test/records';
import { days, shardName, shards } from '@/test/shards';
import { findingId } from './finding-id';
import { rosterOf } from './roster';

const run = (records, { baseline, ...policy } = {}) =>
  scan({
    catalog: catalogOf(records),
    baseline: baseline && catalogOf(baseline),
    policy: parsePolicy(policy, 'The policy'),
  });
const of = (detector, { findings }) => findings.filter((finding) => finding.detector === detector);
const leaks = (...args) => of('pii-regression', run(...args));

function stepsOf(detector, records, options) {
  const [catalog, baseline] = [records, options?.baseline ?? []].map(catalogOf);
  const result = scan({ catalog, baseline, policy: parsePolicy({}, 'The policy') });
  const [finding, ...others] = of(detector, result);
  expect(others).toEqual([]);
  const fix = result.fixes.get(finding.id)(rosterOf(storeOf(records)));
  const proposal = proposalOf(finding, fix, catalog, createSummarizer(catalog));
  return { proposal, steps: planOf(proposal, {}, { finding, assets: new Map(), assessment: null }) };
}

test('2,000 shards are one finding for each detector, and its proposal labels them all', () => {
  const { findings } = run(shards(0, 1999));
  expect(findings.map(({ detector, extent, affected }) => [detector, extent, affected.length])).toEqual([
    ['pii-regression', ['email'], 2000],
    ['ownership-gap', ['events_*'], 2000],
  ]);
  expect(findings[0].title).toBe('Unlabelled personal data in events_20310623 (and 1,999 more date shards)');
  const { steps } = stepsOf('pii-regression', shards(0, 1999));
  expect(new Set(steps.filter(({ role }) => role === 'fix').map(({ target }) => target.asset)).size).toBe(
    2000,
  );
});

test.each([
  'db.e_YYYY_MM_DD',
  'db.eYYYYMMDD',
  'db.e_YYYYMMDD23',
  'db.e_YYYYMMDD_raw',
  'db.e$YYYYMMDD',
  'db.e_yYYYYmMMdDD',
  'db.snap_YYYYMMDD.users',
  'elasticsearch:logs-YYYY.MM.DD',
  's3:lake/e/dt=YYYY-MM-DD/part',
  's3:lake/e/year=YYYY/month=MM/day=DD',
])('%s is a series of shards, whose id outlives any one of them', (pattern) => {
  const [today, later] = [leaks(shards(0, 2, 'email', pattern)), leaks(shards(40, 45, 'email', pattern))];
  expect([today.length, later.length, later[0].id]).toEqual([1, 1, today[0].id]);
});

test.each([
  [['db.sales_202511', 'db.sales_202512'], 1],
  [['db.sales_2025', 'db.sales_2026'], 1],
  [['db.users_7', 'db.users_2019', 'db.users_2020'], 3],
  [['db.e_20261301', 'db.e_20261302'], 2],
  [['db.e', 'db.e_20260101'], 2],
  [['a.e_20260101', 'b.e_20260102', 'postgres:a.e_20260103'], 3],
])('%j make %i findings', (names, amount) => {
  expect(leaks(names.map((name) => table(name, 'email')))).toHaveLength(amount);
});

test('a table that is alone with its date keeps its id', () => {
  expect(leaks(shards(0, 0))[0].id).toBe(findingId('pii-regression', [urn(shardName(0))]));
});

test('a column that only one shard has is named and proved', () => {
  const [finding] = leaks([...shards(1, 3, 'phone'), table(shardName(0), 'email')]);
  expect(finding.summary).toMatch(/3 more date shards, where it covers email too\.$/);
  expect(finding.proof.flat().map(short)).toEqual([`${shardName(3)}/phone`, `${shardName(0)}/email`]);
});

test('dismissals that name single shards hold after those expire, until a shard gains a column', () => {
  const [gap] = of('ownership-gap', run(shards(0, 1)));
  const dismissals = [
    { id: findingId('pii-regression', [urn(shardName(0))]), extent: ['email'], reason: 'Known.' },
    { id: gap.id, extent: ['events_20260101', 'events_20260102'], reason: 'Known.' },
  ];
  expect(run(shards(0, 2), { dismissals }).findings).toEqual([]);
  expect(run(shards(400, 402), { dismissals }).findings).toEqual([]);
  const grown = run([...shards(0, 2), table(shardName(3), 'id, email, phone')], { dismissals });
  expect(grown.findings.map(({ extent }) => extent)).toEqual([['email', 'phone']]);
});

test('a new column with a date in its name is a gain', () => {
  const [{ id, extent }] = leaks([table('db.people', 'email_2025 #PII'), copy('email_2025')]);
  function copy(...names) {
    const from = Object.fromEntries(names.map((name) => [name, `db.people/${name}`]));
    return table('db.copy', names, { from });
  }
  const grown = [table('db.people', 'email_2025 #PII, email_2026 #PII'), copy('email_2025', 'email_2026')];
  expect(leaks(grown, { dismissals: [{ id, extent, reason: 'Known.' }] })).toHaveLength(1);
});

test.each([urn(shardName(0)), 'events_20260101'])('an exception for %s covers its later shards', (asset) => {
  const exceptions = [
    { action: 'suppress', detector: 'pii-regression', asset, column: 'email', reason: 'Ours.' },
  ];
  const result = run(shards(5, 7, 'email, phone'), { exceptions });
  expect(of('pii-regression', result).map(({ columns }) => columns)).toEqual([['phone']]);
  expect(result.notChecked.filter(({ detector }) => detector === 'policy')).toEqual([]);
});

test('a column that every shard has lost is one drift, with a repair and a warning for each', () => {
  const { proposal, steps } = stepsOf('schema-drift', shards(0, 2, 'id'), {
    baseline: shards(0, 2, 'id, size'),
  });
  const warned = steps
    .filter(({ change }) => change.fact.kind === 'label')
    .map(({ target }) => short(target));
  expect(warned.sort()).toEqual(days(0, 2).map((day) => shardName(day)));
  expect(proposal.files).toHaveLength(1);
  for (const day of days(0, 2)) expect(proposal.files[0].text).toContain(shardName(day, 'events_YYYYMMDD'));
});

test("each day's duplicate is deprecated in favour of that day's table", () => {
  const columns = 'sku, price, weight, colour, width, height';
  const records = days(0, 1).flatMap((day) =>
    ['db.a.items_YYYYMMDD', 'db.b.items_YYYYMMDD'].map((name) => table(shardName(day, name), columns)),
  );
  const facts = stepsOf('silent-duplicate', records).steps.filter(({ role }) => role === 'fix');
  expect(facts.map(({ change: { fact } }) => [fact.entity, fact.replacement].map(short)).sort()).toEqual([
    ['db.b.items_20260101', 'db.a.items_20260101'],
    ['db.b.items_20260102', 'db.a.items_20260102'],
  ]);
});

test('an expired shard breaks only what needs that very shard', () => {
  const breaks = (reads, more, [from, to] = [1, 2]) => {
    const reader = table('dw.marts.summary', 'n', { reads: reads.map((day) => shardName(day)), ...more });
    return of('lineage-break', run([...shards(from, to), reader], { baseline: [...shards(0, 2), reader] }))
      .length;
  };
  expect(breaks([0, 1, 2])).toBe(0);
  expect(breaks([0])).toBe(1);
  expect(breaks([0, 1, 2], { subTypes: { typeNames: ['View'] } })).toBe(1);
  expect(breaks([0, 1, 2], {}, [0, 1])).toBe(1);
});
