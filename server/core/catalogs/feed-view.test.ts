import { expect, test } from 'vitest';
import { feedViewOf } from './feed-view';

const NOW = 1_000_000;
const ago = (seconds) => new Date(NOW - seconds * 1000);
const position = { url: 'http://datahub', base: '', versioned: '', timeseries: '', at: +ago(200) };
const LIVE = {
  isOn: true,
  position,
  heardAt: ago(5),
  behindSince: null,
  waiting: 0,
  problem: null,
  retryAt: null,
};

test.each([
  ['a change that has just arrived', { behindSince: ago(5), waiting: 1 }, { state: 'live' }],
  ['an ingestion', { behindSince: ago(40), waiting: 7 }, { state: 'behind', seconds: 40, waiting: 7 }],
  ['a follower that has gone', { heardAt: ago(200) }, { state: 'interrupted', seconds: 200 }],
  ['a feed that fails', { problem: 'Down.' }, { state: 'interrupted', seconds: 200, problem: 'Down.' }],
  ["another DataHub's cursor", { position: { ...position, url: 'http://other' } }, { state: 'starting' }],
])('%s', (_, feed, expected) => {
  expect(feedViewOf({ kind: 'datahub', url: position.url }, { ...LIVE, ...feed }, NOW)).toMatchObject(
    expected,
  );
});
