import { describe, expect, test } from 'vitest';
import { DAY } from '@/engine/base/duration';
import { buildReport } from './build-report';
import { jsonOfReport } from './report-json';
import { selectLines } from './select-lines';
import { decisionBehind, reportCaveats, reportHeadline, whyUnknown } from './wording';

/** Midnight at the start of a day of November, which the period is. Day 0 is in October. */
const day = (number, ms = 0) => new Date(Date.UTC(2026, 10, number) + ms).toISOString();
const PERIOD = { since: day(1), until: day(31), timeZone: 'UTC', isRunning: false };

const standing = (id, state, more) => ({
  id,
  state,
  title: id,
  detector: 'pii-regression',
  severity: 'high',
  ...more,
});
const tracked = (at, id, state, more) => ({
  at,
  action: 'tracked',
  receipt: { isBaseline: false, findings: [standing(id, state, more)] },
});
const scanned = (at, action = 'scanned') => ({ at, action, actor: 'ana', summary: 'Scanned', reason: null });
const observed = (at, changed, gone = []) => ({ at, action: 'observed', receipt: { changed, gone } });
const decided = (at, action, findingId) => ({ at, action, findingId, actor: 'ana', reason: 'Meant.' });

const build = (entries, baselineAt = null) =>
  buildReport({ catalog: { id: 'c', name: 'C' }, period: PERIOD, baselineAt }, [entries]);
const SCANS = [observed(day(-9), []), scanned(day(-9)), scanned(day(30))];
const reportOn = (entries) => build([...SCANS, ...entries].sort((a, b) => a.at.localeCompare(b.at)));

describe('a finding that is', () => {
  test.each([
    ['open 0', 'open'],
    ['open 1', 'opened open'],
    ['open 31', ''],
    ['open -3, resolved 0', ''],
    ['open 0, resolved 5', 'fixed'],
    ['open 2, resolved 5, regressed 31', 'opened fixed'],
    ['open 0, resolved 31', 'open'],
    ['open 0, resolved 5, open 6', 'returned open'],
    ['open -3, resolved 0, regressed 2, resolved 3', 'fixed returned'],
    ['open 0, set-aside 5', 'setAside silenced'],
    ['open 0, set-aside 5, open 6', 'setAside open'],
    ['open -3, set-aside 0, resolved 6', 'fixed'],
    ['set-aside 0, resolved 6', ''],
    ['set-aside 0, open 6', 'opened open'],
    ['open -3, backlog 0', 'backlog'],
    ['open 0, merged 2', ''],
  ])('%s counts as: %s', async (story, figures) => {
    const steps = story.split(', ').map((step) => step.split(' '));
    const { lists } = await reportOn(steps.map(([state, on]) => tracked(day(Number(on)), 'a', state)));
    expect(lists.findings.flatMap(({ countedIn }) => countedIn).join(' ')).toBe(figures);
  });
});

test('the last millisecond is in the period, and a finding that is due then is not yet late', async () => {
  const { summary, lists } = await reportOn([
    tracked(day(0), 'late', 'open', { dueAt: day(30, -1) }),
    tracked(day(31, -1), 'due', 'open', { dueAt: day(31, -1) }),
  ]);
  expect(lists.findings.map(({ countedIn }) => countedIn)).toEqual([
    ['open', 'overdue'],
    ['opened', 'open'],
  ]);
  expect(summary.steps.at(-1)).toMatchObject({ opened: 1, open: 2 });
  expect(reportHeadline(summary)).toBe(
    '1 finding was opened, and none was fixed. 2 were open at the end, and 1 was overdue.',
  );
});

test('a dismissal ends when it runs out, whenever the trail is told', async () => {
  const { summary } = await reportOn([
    tracked(day(-1), 'a', 'open'),
    tracked(day(0), 'a', 'dismissed', { returnsAt: day(2, 5) }),
    tracked(day(40), 'a', 'open'),
  ]);
  expect(summary.counts).toMatchObject({ open: 1, silenced: 0 });
  expect(summary.steps.slice(0, 3).map(({ open }) => open)).toEqual([0, 1, 1]);
});

test('a finding that returns from a dismissal can be late before the trail is told', async () => {
  const dismissed = (id, returnsAt) =>
    tracked(day(0), id, 'dismissed', { reason: 'Later.', returnsAt, dueOnReturn: day(20, -1) });
  const { lists } = await reportOn([dismissed('back', day(2)), dismissed('hidden', day(31))]);
  expect(lists.findings.map(({ countedIn, dueAt, reason }) => [countedIn, dueAt, reason])).toEqual([
    [['open', 'overdue'], day(20, -1), undefined],
    [['silenced'], undefined, 'Later.'],
  ]);
});

test.each([
  ['open', {}],
  ['resolved', {}],
  ['dismissed', { by: 'bo', reason: 'Something else.' }],
])('a finding that was set aside keeps that reason when it is %s at the end', async (state, more) => {
  const why = { by: 'ana', reason: 'Test data.' };
  const { lists } = await reportOn([
    tracked(day(0), 'a', 'open'),
    tracked(day(2), 'a', 'set-aside', why),
    tracked(day(3), 'a', state, more),
  ]);
  expect(decisionBehind(lists.findings[0], 'setAside')).toEqual(why);
});

test('a finding keeps its past under a new id, and counts once however often it is decided on', async () => {
  const { summary, lists } = await reportOn([
    tracked(day(0), 'old', 'open'),
    decided(day(0, 1), 'accepted', 'old'),
    decided(day(2), 'dismissed', 'old'),
    tracked(day(3), 'new', 'open', { formerId: 'old' }),
    decided(day(4), 'dismissed', 'new'),
    tracked(day(5), 'new', 'resolved'),
  ]);
  expect(summary.counts).toMatchObject({ opened: 0, accepted: 0, dismissed: 1, fixed: 1 });
  expect(lists.findings).toMatchObject([{ id: 'new', msToFix: 5 * DAY }]);
});

test('the time to fix starts again at a regression, and not at an undo', async () => {
  const story = (id, returnsAs, team) =>
    [
      ['open', 1],
      ['resolved', 2],
      [returnsAs, 9],
      ['resolved', 11],
    ].map(([state, on]) => tracked(day(on), id, state, { team }));
  const report = await reportOn([
    ...story('a', 'regressed', 'Finance'),
    ...story('b', 'open', 'Finance'),
    ...story('c', 'open'),
  ]);
  expect(report.summary.teams).toMatchObject([
    { team: 'Finance', fixed: 2, medianMsToFix: 6 * DAY, longestMsToFix: 10 * DAY },
    { team: null, fixed: 1, medianMsToFix: 10 * DAY },
  ]);
  const idsOf = (choice) => selectLines(report, { list: 'fixed', ...choice }).findings.map(({ id }) => id);
  expect([idsOf({ team: '' }), idsOf({ step: 1 }), idsOf({ step: 10, team: 'Finance' })]).toEqual([
    ['c'],
    [],
    ['b', 'a'],
  ]);
});

test("columns, rules and exceptions are those of the period's end", async () => {
  const table = (key, label) => ({
    ...{ kind: 'asset', key, name: key, platform: 'dbt', uncheckedBy: [] },
    personal: [{ column: 'email', dataClass: 'identifier', label }],
  });
  const rule = (state) => ({ kind: 'rule', key: 'rule', name: 'Rule', sentence: '', summary: '', state });
  const exception = (until) => ({ kind: 'exception', key: until, exception: { until } });
  const { summary } = await reportOn([
    observed(day(0), [table('a', 'missing'), table('b', 'missing'), table('c', 'none'), rule('broken')]),
    observed(day(3), [table('a', 'labelled'), exception('2026-11-29'), exception('2026-11-30')], ['c']),
    observed(day(31), [table('b', 'labelled'), rule('holds')]),
  ]);
  expect(summary.state).toMatchObject({
    personal: { columns: 2, labelled: 1, missing: 1, none: 0 },
    rules: [{ state: 'broken' }],
    exceptions: [{ until: '2026-11-30' }],
  });
});

describe('a zero never passes for clean', () => {
  test('before the first scan', async () => {
    const { summary } = await build([scanned(day(2), 'scan-failed'), scanned(day(31))]);
    expect(summary).toMatchObject({ coverage: 'never-scanned', state: null });
    expect(whyUnknown(summary, 'overdue')).toBe('No scan');
    expect(reportCaveats(summary)).toEqual(['1 scan failed.']);
    expect(summary.steps.filter(({ open }) => open !== null)).toEqual([]);
  });

  test('in a period whose only scan failed', async () => {
    const { summary } = await build([
      tracked(day(-9), 'a', 'open'),
      ...SCANS.slice(0, 2),
      scanned(day(2), 'scan-failed'),
    ]);
    expect([whyUnknown(summary, 'fixed'), whyUnknown(summary, 'open')]).toEqual(['No scan', null]);
    expect(reportHeadline(summary)).toContain('No scan was completed in this period');
    expect(reportCaveats(summary)).toEqual([
      expect.stringContaining('the scan of 22 Oct 2026'),
      '1 scan failed.',
    ]);
  });

  test('before the console tracked findings', async () => {
    const report = await build([scanned(day(2)), decided(day(3), 'accepted', 'a')], day(35));
    expect(jsonOfReport(report)).toMatchObject({
      ...{ summary: 'This period was not recorded.', knownSince: day(35) },
      ...{ opened: null, accepted: null, overdue: null, scans: null, rules: null },
    });
  });

  test('in the period of the upgrade, where what was there already is not new', async () => {
    const findings = ['open', 'resolved'].map((state) => standing(state, state, { firstSeenAt: day(2) }));
    const baseline = { at: day(10), action: 'tracked', receipt: { isBaseline: true, findings } };
    const { summary } = await build(
      [scanned(day(2)), baseline, tracked(day(29), 'open', 'resolved'), scanned(day(29))],
      day(10),
    );
    expect(summary).toMatchObject({
      coverage: 'partial',
      counts: { opened: 0, fixed: 1 },
      scans: { succeeded: 1 },
      medianMsToFix: 27 * DAY,
    });
    expect(reportCaveats(summary)[0]).toContain('The figures start on 10 Nov 2026');
  });
});
