import { expect, test } from 'vitest';
import { FEED_TIMING } from './feed-timing';
import { MAX_URNS, PendingChanges } from './pending-changes';

const change = (urn, runId = null, more = {}) => ({
  kind: 'change',
  urn,
  runId,
  actor: 'ann',
  isNew: false,
  ...more,
});
const many = (prefix, amount, runId) =>
  Array.from({ length: amount }, (_, at) => change(`${prefix}${at}`, runId));
const ingestion = (isRunning) => ({ kind: 'ingestion', runId: 'run', isRunning });

/** Plays the events of each second, and returns what was taken, by the second. */
function play(script, seconds = 700) {
  const pending = new PendingChanges(FEED_TIMING);
  const taken = {};
  for (let second = 0; second <= seconds; second++) {
    pending.add(
      (typeof script === 'function' ? script(second) : script[second]) ?? [],
      { at: second },
      second * 1000,
    );
    const batch = pending.take(second * 1000);
    if (batch) taken[second] = batch.urns?.length > 3 ? batch.urns.length : batch.urns;
  }
  return taken;
}

test.each([
  ['an edit waits for two seconds of silence', { 0: [change('a')], 2: [change('b')] }, { 4: ['a', 'b'] }],
  [
    'an ingestion that announces itself is scanned once, however it pauses',
    { 0: [ingestion(true)], 5: [change('a', 'run')], 90: [change('b', 'run')], 150: [ingestion(false)] },
    { 150: ['a', 'b'] },
  ],
  ['one that dies is not waited for', { 0: [ingestion(true), change('a', 'run')] }, { 120: ['a'] }],
  [
    'an edit overtakes an ingestion, except on a table that it is writing',
    { 0: [ingestion(true), change('a', 'run')], 10: [change('a'), change('b')], 60: [ingestion(false)] },
    { 12: ['b'], 60: ['a'] },
  ],
  [
    'an unannounced ingestion of a minute is scanned once',
    (second) => (second <= 60 && second % 6 === 0 ? many(`${second}.`, 50) : []),
    { 90: 550 },
  ],
  [
    'an ingestion that never ends is scanned every ten minutes',
    (second) => [change(`${second}`, 'run')],
    { 600: 601 },
  ],
  ['a hard delete waits for the table to return', { 0: [{ kind: 'hard-delete', urn: 'a' }] }, { 120: ['a'] }],
  [
    'and is scanned as one change when it does',
    { 0: [{ kind: 'hard-delete', urn: 'a' }], 40: [change('a', null, { isNew: true })] },
    { 42: ['a'] },
  ],
  [
    'a stream of reports neither starves nor holds up an edit',
    (second) =>
      [{ kind: 'report', urn: 'a' }, ...(second === 5 ? [change('a')] : [])].slice(0, second < 60 ? 2 : 0),
    { 7: ['a'], 59: ['a'], 89: ['a'] },
  ],
  ['too many names mean a whole scan', { 0: many('a', MAX_URNS + 10) }, { 10: null }],
])('%s', (_, script, expected) => {
  expect(play(script)).toEqual(expected);
});

test('the position stays before the oldest change that is held', () => {
  const pending = new PendingChanges(FEED_TIMING);
  pending.add([change('a')], { at: 1 }, 0);
  pending.add([ingestion(true), change('b', 'run')], { at: 2 }, 0);
  pending.add([change('c', null, { actor: 'bob' })], { at: 3 }, 0);
  expect(pending.take(5000)).toEqual({ urns: ['a', 'c'], from: { at: 1 } });
  expect([pending.from, pending.awaited]).toEqual([{ at: 2 }, { from: { at: 2 }, count: 1 }]);
});
