import { expect, test } from 'vitest';
import { findingId } from '@/engine/findings/finding-id';
import { describeRank } from '@/engine/findings/rank';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { catalogOf, changedAt, chart, property, short, table, urn } from '@/test/records';
import { scan } from './scan';

const owners = ['ana'];
const scanOf = (...records) => scan({ catalog: catalogOf(records), policy: DEFAULT_POLICY });

test('the recipe of an id is fixed', () => {
  expect(findingId('pii-regression', [urn('a')])).toBe('d16daeb87bc3a549');
});

test('an id survives a refactor of the path, and the arrival of an alias', () => {
  const root = table('dbt:db.a', 'email #PII', { owners });
  const copy = (name, source) => table(name, 'email', { owners, from: { email: `${source}/email` } });
  const [before] = scanOf(root, copy('c', 'dbt:db.a')).findings;
  const [refactored] = scanOf(root, copy('b', 'dbt:db.a'), copy('c', 'b')).findings;
  const [merged] = scanOf(root, table('db.a', 'email'), copy('c', 'dbt:db.a')).findings;
  expect(refactored.id).toBe(before.id);
  expect(merged.aliasIds).toEqual([before.id]);
});

test('severity ranks first; tier, reach and usage order the rest', () => {
  const { findings } = scanOf(
    table('plain', 'email', { owners }),
    table('used', 'email', { owners, usageFeatures: { usageCountLast30Days: 20 } }),
    table('gold', 'email', { owners, labels: ['Tier1'] }),
    table('not_critical', 'customer_id, zip', {
      owners,
      datasetProperties: { customProperties: { business_critical: 'False' } },
    }),
    table('charted', 'email', { owners }),
    ...['A', 'B', 'C'].map((name) => chart(name, ['charted/email'], { owners })),
  );
  expect(findings.map(({ asset, rank }) => [short(asset), ...describeRank(rank)].join(', '))).toEqual([
    'gold, no proven reach, Tier 1',
    'charted, reaches 3 assets, 3 reports or models',
    'used, no proven reach, 20 recent uses',
    'plain, no proven reach',
    'not_critical, no proven reach',
  ]);
});

test('what Lineament writes to a catalog changes no finding', () => {
  const columns = 'email, sku, price, weight, colour';
  const stale = { ...property('sla', 'Daily'), ...changedAt(Date.UTC(2024, 0)) };
  const findingsWith = (labels, written) =>
    scan({
      catalog: catalogOf([
        table('db.a.items', columns, { ...stale, labels }),
        table('db.b.items', columns, { ...changedAt(Date.UTC(2024, 0)), ...written, labels }),
      ]),
      baseline: catalogOf([table('db.a.items', `${columns}, size`)]),
      policy: DEFAULT_POLICY,
      now: Date.UTC(2025, 0),
    }).findings;
  const untouched = findingsWith([], {});
  expect(new Set(untouched.map(({ detector }) => detector)).size).toBe(5);
  expect(
    findingsWith(
      ['Stale', 'Schema drift'],
      property('lineament.findings', 'critical freshness SLA: 1 day, Tier 1'),
    ),
  ).toEqual(untouched);
});

test('a draft whose proof does not hold is dropped, and said to be', () => {
  const catalog = catalogOf([table('a', 'x'), table('b', 'x')]);
  const draft = {
    cause: ['x'],
    severity: 'high',
    asset: catalog.assets[0],
    columns: [],
    affected: [],
    evidence: [],
    proof: [catalog.columns],
  };
  const detector = { name: 'liar', reliesOn: [], run: () => ({ drafts: [draft], gaps: [] }) };
  const result = scan({ catalog, policy: DEFAULT_POLICY, detectors: [detector] });
  expect(result).toMatchObject({ findings: [], notChecked: [{ detector: 'liar', assets: [urn('a')] }] });
});

test('an asset counts as checked only where the detector could run over it', () => {
  const { wasChecked } = scanOf(
    table('whole', 'id', { reads: ['never'] }),
    table('schemaless'),
    table('deleted', 'id', { removed: true }),
  );
  const checked = (detector) =>
    ['whole', 'schemaless', 'deleted', 'never', 'unheard_of'].filter((name) =>
      wasChecked(detector, urn(name)),
    );
  expect(checked('pii-regression')).toEqual(['whole', 'deleted']);
  expect(checked('ownership-gap')).toEqual(['whole', 'schemaless', 'deleted']);
  expect(checked('retired-detector')).toEqual([]);
});

test('a source with no datasets, or with most of their columns gone, is not called clean', () => {
  const baseline = catalogOf([table('a', 'x'), table('b', 'x'), table('c', 'x')]);
  const reasons = (records, before) =>
    scan({
      catalog: catalogOf(records),
      baseline: before,
      policy: DEFAULT_POLICY,
      detectors: [],
    }).notChecked.map(({ reason }) => reason);
  expect(reasons([])).toEqual(['The source holds no datasets.']);
  expect(reasons([table('a', 'x'), table('b')], baseline)).toEqual([
    expect.stringContaining('lacks 66% of the datasets'),
  ]);
  expect(reasons([table('a', 'x'), table('b', 'x')], baseline)).toEqual([]);
  const shards = (...days) => days.map((day) => table(`events_2026010${day}`, 'x'));
  expect(reasons(shards(3, 4), catalogOf(shards(1, 2)))).toEqual([]);
});
