import { expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { chart, job, short, table } from '@/test/records';
import { catalogWithSql, view } from '@/test/sql';
import { reviewChange } from './review-change';

const LOANS = table('db.s.loans', 'id, rate');
const from = { id: 'db.s.loans/id' };
const BOOK = table('db.s.book', 'id', { from });

function dropRate(records, accepted = []) {
  const policy = {
    platforms: [{ name: 'snowflake', connected: true }],
    acceptedBlindSpots: accepted.map((entry) => ({ ...entry, reason: 'Plain copies', until: '2099-01-01' })),
  };
  const request = { asset: 'loans', column: 'rate', change: { kind: 'drop' } };
  return reviewChange(catalogWithSql([LOANS, ...records]), parsePolicy(policy, 'policy'), request, 0);
}

test.each([
  ['a table with SQL', [view('db.s.book', 'id', 'select id from db.s.loans', { from })]],
  ['a chart that states its fields', [chart('count', ['db.s.loans/id'])]],
])('%s is known not to use the column', (_, records) => {
  expect(dropRate(records)).toMatchObject({ verdict: 'safe', affected: [], coverage: { doubts: [] } });
});

test.each([
  ['no SQL', [BOOK]],
  ['SQL that does not parse', [view('db.s.book', 'id', 'select from from', { from })]],
  [
    'SQL over another table',
    [table('db.s.fees', 'id'), view('db.s.book', 'id', 'select id from db.s.fees', { from })],
  ],
  [
    'a job with no SQL',
    [
      table('db.s.book', 'id'),
      job('nightly', 'load', { inputs: ['db.s.loans'], outputs: ['db.s.book'], from }),
    ],
  ],
])('a table with column lineage and %s is unconfirmed, with the way to settle it', (_, records) => {
  const { verdict, affected, coverage } = dropRate(records);
  expect([verdict, ...affected.map((place) => `${short(place)} ${place.effect}`)]).toEqual([
    'cannot-tell',
    'db.s.book unconfirmed',
  ]);
  expect(coverage).toMatchObject({
    blindSpots: [],
    doubts: [{ platform: 'snowflake', remedy: expect.stringContaining('only: missing-sql') }],
  });
});

test('the policy accepts it for one platform, and for no other kind of doubt', () => {
  const accepted = [{ platform: 'snowflake', only: 'missing-sql' }];
  expect(dropRate([BOOK], accepted)).toMatchObject({
    verdict: 'safe',
    coverage: { doubts: [], accepted: [{ kind: 'missing-sql', acceptedBecause: 'Plain copies' }] },
  });
  expect(dropRate([BOOK], [{ platform: 'snowflake' }]).verdict).toBe('safe');
  expect(dropRate([table('looker:book', 'id', { from })], accepted).verdict).toBe('cannot-tell');
  expect(dropRate([table('db.s.book', 'id', { reads: ['db.s.loans'] })], accepted).verdict).toBe(
    'cannot-tell',
  );
});
