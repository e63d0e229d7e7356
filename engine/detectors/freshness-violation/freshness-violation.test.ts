import { expect } from 'vitest';
import { DAY, HOUR } from '@/engine/base/duration';
import { testDetector } from '@/test/detector-tester';
import { aspects, changedAt, chart, job, property, table, takenAt, urn } from '@/test/records';
import { freshnessViolation } from './freshness-violation';

const TAKEN = Date.UTC(2024, 2, 20, 12);
const exported = (...records) => takenAt(TAKEN, records);
const ago = (span, type = 'INSERT') => changedAt(TAKEN - span, type);
const sla = (value) => property('acme.dataFreshnessSla', value);
const custom = (customProperties) => ({ datasetProperties: { customProperties } });
const daily = (name, age, options = {}) => table(name, 'id', { ...sla('Daily'), ...ago(age), ...options });
const DBT = custom({ freshness_warn_after: '12 hours', freshness_error_after: '2 days' });

/** As DataHub's dbt connector records `dbt source freshness`. */
const dbtCheck = (name, status, loadedAt, ranAt = TAKEN) =>
  aspects(`urn:li:assertion:${name}`, {
    assertionInfo: {
      customAssertion: { type: 'dbt Freshness', entity: urn(name) },
      customProperties: { error_after_count: '1', error_after_period: 'day' },
    },
    assertionRunEvent: {
      timestampMillis: ranAt,
      result: { nativeResults: { status, max_loaded_at: new Date(loadedAt).toISOString() } },
    },
  });

testDetector(freshnessViolation, {
  quiet: {
    'an old export whose tables were fresh when it was taken': exported(daily('a', 23 * HOUR)),
    'a table exactly at its SLA': exported(daily('a', DAY)),
    'a monthly load in a long month': exported(table('a', 'id', { ...sla('Monthly'), ...ago(31 * DAY) })),
    'a change that is dated after the export': exported(daily('a', -DAY)),
    'a table within the grace period': {
      records: exported(daily('a', 25 * HOUR)),
      policy: { freshness: { grace: '2 hours' } },
    },
    'a table whose alias knows of a later change': exported(
      daily('a', 9 * DAY),
      table('dbt:a', 'id', { sibling: 'a', ...ago(HOUR) }),
    ),
    'a recent change that was reported before an old one': exported(
      daily('a', HOUR),
      aspects(urn('a'), { operation: { timestampMillis: TAKEN, lastUpdatedTimestamp: TAKEN - 9 * DAY } }),
    ),
    'a deprecated table': exported(daily('a', 9 * DAY, { deprecation: { deprecated: true } })),
    'a deleted table': exported(daily('a', 9 * DAY, { removed: true })),
    'a shard that a later one follows': exported(daily('e_20240310', 9 * DAY), daily('e_20240320', HOUR)),
    "a stated SLA that is looser than the tier's": exported(
      table('a', 'id', { ...sla('Monthly'), ...ago(9 * DAY), labels: ['Tier1'] }),
    ),
    'a static table or a seed in a tier': exported(
      table('a', 'id', { ...sla('Static'), ...ago(90 * DAY), labels: ['Tier1'] }),
      table('b', 'id', { ...custom({ materialization: 'seed' }), ...ago(90 * DAY), labels: ['Tier1'] }),
    ),
    'properties that are about something else': exported(
      ...['retentionPeriod', 'supportSla', 'freshnessScore', 'lineament.findings'].map((id, at) =>
        table(`t${at}`, 'id', { ...property(id, '1 day'), ...ago(9 * DAY) }),
      ),
    ),
  },

  fires: {
    'a daily table a day and an hour old': {
      records: exported(daily('a', 25 * HOUR)),
      findings: [
        {
          severity: 'medium',
          title: 'a has not changed for 25 hours',
          summary:
            'As of 2024-03-20 12:00 UTC, Snowflake a had not changed for 25 hours, though its acme.dataFreshnessSla is “Daily”.',
          affected: ['a'],
          proof: ['a'],
        },
      ],
    },
    'a fresh export judged at a later time': {
      records: exported(daily('a', HOUR)),
      now: TAKEN + 3 * DAY,
      findings: [{ title: 'a has not changed for 3 days' }],
    },
    'an undated export judged at a given time': {
      records: [daily('a', 2 * DAY)],
      now: TAKEN,
      findings: [{ asset: 'a' }],
    },
    'the strictest SLA of two aliases': {
      records: exported(
        table('a', 'id', { ...sla('Weekly'), ...ago(2 * HOUR) }),
        table('dbt:a', 'id', { sibling: 'a', ...sla('Hourly') }),
        table('b', 'id', { ...custom({ sla_hours: '48' }), ...ago(2 * HOUR), labels: ['Tier2'] }),
        table('dbt:b', 'id', { sibling: 'b', ...custom({ sla_hours: '1' }) }),
      ),
      findings: [{ asset: 'b' }, { asset: 'a' }],
    },
    "dbt's thresholds, of which a warning counts for less": {
      records: exported(
        table('a', 'id', { ...DBT, ...ago(DAY) }),
        table('b', 'id', { ...DBT, ...ago(3 * DAY) }),
      ),
      findings: [
        { asset: 'b', severity: 'medium' },
        { asset: 'a', severity: 'low' },
      ],
    },
    "dbt's check as DataHub keeps it, at the time it ran": {
      records: exported(table('a', 'id'), dbtCheck('a', 'error', TAKEN - 9 * DAY, TAKEN - 5 * DAY)),
      findings: [{ title: 'a has not changed for 4 days' }],
    },
    'a table whose number only looks like a year': {
      records: exported(daily('store_7', HOUR), daily('store_2019', 2 * DAY), daily('store_2020', HOUR)),
      findings: [{ asset: 'store_2019' }],
    },
    "the tier's default": {
      records: exported(table('a', 'id', { ...ago(7 * HOUR), labels: ['sox'] })),
      policy: { tiers: [{ name: 'Audited', labels: ['sox'], freshness: '6h' }] },
      findings: [{ summary: expect.stringContaining("the policy's default for Audited is 6h") }],
    },
    'an old load, whatever was altered since': {
      records: exported(daily('a', 9 * DAY), aspects(urn('a'), ago(HOUR, 'ALTER'))),
      findings: [{ title: 'a has not changed for 9 days' }],
    },
    'a stale source once, through a job and a table with no timestamp': {
      records: exported(
        daily('a', 5 * DAY),
        job('nightly', 'load', { inputs: ['a'], outputs: ['b'] }),
        table('b', 'id'),
        daily('c', 5 * DAY, { reads: ['b'] }),
        daily('d', 4 * DAY, { reads: ['c'], labels: ['Tier1'] }),
        chart('Sales', ['c/id']),
      ),
      findings: [
        {
          severity: 'critical',
          asset: 'a',
          affected: ['a', 'c', 'd'],
          proof: ['a > load > b > c > d', 'a > load > b > c > Sales'],
        },
      ],
    },
    'a stale source, through a table whose own SLA is loose': {
      records: exported(
        daily('a', 5 * DAY),
        table('b', 'id', { ...sla('Monthly'), ...ago(5 * DAY), reads: ['a'] }),
        daily('c', 5 * DAY, { reads: ['b'] }),
      ),
      findings: [{ affected: ['a', 'c'] }],
    },
    'two stale tables with a freshly loaded one between them': {
      records: exported(
        daily('a', 5 * DAY),
        daily('b', HOUR, { reads: ['a'] }),
        daily('c', 5 * DAY, { reads: ['b'] }),
      ),
      findings: [{ affected: ['a'] }, { affected: ['c'] }],
    },
    'two stale sources of one table, of which the first to stop lists what lies further': {
      records: exported(
        daily('a', 5 * DAY),
        daily('b', 4 * DAY),
        daily('c', 4 * DAY, { reads: ['a', 'b'] }),
        daily('d', 4 * DAY, { reads: ['c'] }),
      ),
      findings: expect.arrayContaining(
        [
          ['a', 'c', 'd'],
          ['b', 'c'],
        ].map((affected) => expect.objectContaining({ affected })),
      ),
    },
    'a cycle once, at the table that stopped first, and not at an older one below it': {
      records: exported(
        daily('a', 4 * DAY, { reads: ['b'] }),
        daily('b', 5 * DAY, { reads: ['a'] }),
        daily('c', 9 * DAY, { reads: ['a'] }),
      ),
      findings: [{ asset: 'b', affected: ['b', 'a', 'c'] }],
    },
    'a chain of 1,000 stale tables once': {
      records: exported(
        ...Array.from({ length: 1000 }, (_, at) =>
          daily(`t${at}`, 2 * DAY, { reads: at ? [`t${at - 1}`] : [] }),
        ),
      ),
      findings: [{ asset: 't0' }],
    },
  },

  notChecked: {
    'a table with no SLA': {
      records: exported(table('a', 'id', ago(90 * DAY))),
      reasons: ['no freshness SLA'],
    },
    'an SLA that gives no duration': {
      records: exported(table('a', 'id', { ...sla('Best effort'), ...ago(90 * DAY), labels: ['Tier1'] })),
      reasons: ['does not read as a duration'],
    },
    'times that are not those of a data change': {
      records: exported(
        table('modified', 'id', {
          ...sla('Daily'),
          datasetProperties: { lastModified: { time: TAKEN - 9 * DAY } },
        }),
        table('altered', 'id', { ...sla('Daily'), ...ago(9 * DAY, 'ALTER') }),
        table('view', 'id', {
          ...sla('Daily'),
          ...ago(9 * DAY, 'CREATE'),
          subTypes: { typeNames: ['View'] },
        }),
        table('zero', 'id', { ...sla('Daily'), ...changedAt(0) }),
        table('seconds', 'id', { ...sla('Daily'), ...changedAt(TAKEN / 1000) }),
      ),
      reasons: ['5 datasets have a freshness SLA, but no record'],
    },
    'an export that does not say when it was taken': { records: [daily('a', 9 * DAY)], reasons: ['`--now`'] },
    'a dbt check that passed long before the export': {
      records: exported(table('a', 'id'), dbtCheck('a', 'pass', TAKEN - 9 * DAY, TAKEN - 9 * DAY + HOUR)),
      reasons: ['read too long ago'],
    },
    'a dbt check that contradicts itself': {
      records: exported(table('a', 'id'), dbtCheck('a', 'pass', TAKEN - 9 * DAY)),
      reasons: ['no record'],
    },
  },
});
