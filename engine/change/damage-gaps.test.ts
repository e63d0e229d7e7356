import { describe, expect, test } from 'vitest';
import { noteUnparsed } from '@/engine/catalog/aspects/records';
import { parsePolicy } from '@/engine/policy/policy';
import { check } from '@/test/pull-request';
import { aspects, chartUrn, jobUrn, short, storeOf, table, urn } from '@/test/records';
import { catalogOfStore, view } from '@/test/sql';
import { reviewChange } from './review-change';

const POLICY = { platforms: [{ name: 'snowflake', connected: true }] };
const LOANS = table('db.s.loans', 'id, rate');
const OTHER = urn('db.s.other');
const bad = (record) => ({ ...record, isMalformed: true });
const broken = (entity, name, value = 'x') => aspects(entity, { [name]: value }).map(bad);
const spotsOf = ({ verdict, coverage }) => [
  verdict,
  ...coverage.blindSpots.map(({ asset }) => (asset ? short(asset) : 'everything')),
];

function dropRate(records, { line, policy = POLICY } = {}) {
  const store = storeOf([LOANS, ...records]);
  if (line) noteUnparsed(store, line);
  const request = { asset: 'loans', column: 'rate', change: { kind: 'drop' } };
  return spotsOf(reviewChange(catalogOfStore(store), parsePolicy(policy, 'policy'), request, 0));
}

test('a view that the catalog says reads the table, and whose SQL names only a stranger, may use a synonym', () => {
  const reader = [
    view('db.s.v', null, 'select rate from loans_synonym'),
    aspects(urn('db.s.v'), { upstreamLineage: { upstreams: [{ dataset: urn('db.s.loans') }] } }),
  ];
  expect(dropRate(reader)[0]).toBe('cannot-tell');
});

describe('a malformed record', () => {
  const lineage = table('db.s.other', 'id', { reads: ['db.s.third'] });
  const patch = { ...aspects(OTHER, { upstreamLineage: [] })[0], changeType: 'PATCH' };

  test.each([
    ['of owners', broken(OTHER, 'ownership')],
    ['of the schema of a table that the change does not reach', broken(OTHER, 'schemaMetadata')],
    ['that a later one replaces', [broken(OTHER, 'upstreamLineage'), lineage]],
    ['of a deleted table', [broken(OTHER, 'upstreamLineage'), table('db.s.other', 'id', { removed: true })]],
  ])('%s hides no reader', (_, records) => {
    expect(dropRate(records)).toEqual(['safe']);
  });

  test.each([
    ["of a table's lineage", broken(OTHER, 'upstreamLineage'), 'db.s.other'],
    ['of lineage that had been read before', [lineage, broken(OTHER, 'upstreamLineage')], 'db.s.other'],
    ['of lineage that is patched afterwards', [broken(OTHER, 'upstreamLineage'), patch], 'db.s.other'],
    ["of a view's SQL", broken(OTHER, 'viewProperties'), 'db.s.other'],
    ["of a chart's fields", broken(chartUrn('rates'), 'inputFields'), 'rates'],
    ["of a job's inputs", broken(jobUrn('nightly', 'load'), 'dataJobInputOutput'), 'load'],
    ['of a query', broken('urn:li:query:q1', 'queryProperties'), 'everything'],
    ["of the changed table's schema", broken(urn('db.s.loans'), 'schemaMetadata'), 'db.s.loans'],
    [
      'whose lineage names no URN',
      aspects(OTHER, { upstreamLineage: { upstreams: [{ dataset: 'loans' }] } }),
      'db.s.other',
    ],
    [
      'whose lineage names half a URN',
      aspects(OTHER, { upstreamLineage: { upstreams: [{ dataset: 'urn:li:dataset:(db.s.lo' }] } }),
      'db.s.other',
    ],
    [
      'with a field that is cut short',
      aspects(chartUrn('rates'), {
        inputFields: { fields: [{ schemaFieldUrn: 'urn:li:schemaField:(rate' }] },
      }),
      'rates',
    ],
    ['with a field that has no URN', aspects(chartUrn('rates'), { inputFields: { fields: [{}] } }), 'rates'],
    ['that names no aspect', [bad({ entityUrn: OTHER, aspectName: null })], 'db.s.other'],
    [
      'with an aspect that is no object',
      [bad({ proposedSnapshot: { s: { urn: OTHER, aspects: [3] } } })],
      'db.s.other',
    ],
    ['with no URN', [bad({ entityUrn: 'other', aspectName: 'upstreamLineage' })], 'everything'],
    ['of no known form', [bad({ table: 'other' })], 'everything'],
  ])('%s is a blind spot', (_, records, spot) => {
    expect(dropRate(records)).toEqual(['cannot-tell', spot]);
  });

  test.each([
    [`{"entityUrn": "${OTHER}", "aspectName": "upstreamLineage", "asp`, ['cannot-tell', 'db.s.other']],
    [`{"proposedSnapshot": {"DatasetSnapshot": {"urn": "${OTHER}", "asp`, ['cannot-tell', 'db.s.other']],
    [`{"entityUrn": "${OTHER}", "aspectName": "ownership", "asp`, ['safe']],
    ['"terms": [{"urn": "urn:li:glossaryTerm:rate"}]}', ['cannot-tell', 'everything']],
    [
      `{"entityUrn": "${OTHER}", "aspectName": "ownership", {"entityUrn": "${OTHER}"`,
      ['cannot-tell', 'everything'],
    ],
  ])('that is not JSON counts by what it still says: %s', (line, expected) => {
    expect(dropRate([], { line })).toEqual(expected);
  });

  test('can be accepted for its asset, but not as missing SQL', () => {
    const accepting = (entry) =>
      dropRate(broken(OTHER, 'upstreamLineage'), {
        policy: { ...POLICY, acceptedBlindSpots: [{ ...entry, reason: 'Known', until: '2099-01-01' }] },
      })[0];
    expect(accepting({ asset: 'other' })).toBe('safe');
    expect(accepting({ platform: 'snowflake', only: 'missing-sql' })).toBe('cannot-tell');
  });
});

describe('between two exports', () => {
  const narrowed = table('db.s.loans', 'id');
  const book = (options) => table('db.s.book', 'id, rate', options);
  const stated = book({ from: { id: 'db.s.loans/id', rate: 'db.s.loans/rate' } });
  const fees = table('db.s.fees', 'id, rate');
  const compare = (base, head) => check(base, head, { policy: POLICY });

  test.each([
    ['has none left', [book()]],
    ['keeps only that of another table', [book({ reads: ['db.s.fees'] })]],
    ['has it in a malformed record', [book(), broken(urn('db.s.book'), 'upstreamLineage')]],
    ['is known by a malformed record alone', [broken(urn('db.s.book'), 'schemaMetadata')]],
  ])('a reader that lost its lineage and %s is not adapted', (_, reader) => {
    const { verdict, changes, affected } = compare([LOANS, fees, stated], [narrowed, fees, ...reader]);
    expect([verdict, changes.flatMap(({ fixed }) => fixed)]).toEqual(['cannot-tell', []]);
    expect(affected.map(short)).toContain('db.s.book/rate');
  });

  test.each([
    ['lineage', book({ from: { id: 'db.s.fees/id', rate: 'db.s.fees/rate' } })],
    ['SQL', view('db.s.book', 'id, rate', 'select id, rate from db.s.fees')],
  ])('a reader whose %s shows another source is adapted', (_, reader) => {
    expect(compare([LOANS, fees, stated], [narrowed, fees, reader]).verdict).toBe('safe');
  });

  test('a malformed schema in the base does not pass for no change', () => {
    const base = [table('db.s.loans'), broken(urn('db.s.loans'), 'schemaMetadata'), fees];
    const report = compare(base, [narrowed, fees]);
    expect(spotsOf(report)).toEqual(['cannot-tell', 'db.s.loans']);
    expect(report.summary).toBe('Malformed records may hide a change or a reader.');
  });
});
