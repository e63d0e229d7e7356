import { describe, expect, test } from 'vitest';
import { judgeRun } from './build-result';
import { branchNameOf, commitMessageOf, pullRequestBodyOf } from './pull-request';

const DARK = {
  kind: 'dark-platform',
  platform: 'tableau',
  reason: 'Tableau is not connected.',
  remedy: 'Ingest Tableau.',
};
const FIX = {
  review: {
    summary: 'Renaming orders.amount to total breaks 2 charts.',
    coverage: {
      terms: [{ name: 'assets', label: 'expected assets are visible', counted: 8, of: 12, share: 0.67 }],
      accepted: [],
    },
  },
  plan: {
    title: 'Renaming orders.amount to total',
    edits: [{ path: 'models/stg_orders.sql', purpose: 'Reads total.' }],
    leftovers: [
      {
        kind: 'jinja',
        name: 'revenue',
        path: 'models/revenue.sql',
        owners: ['ana'],
        reason: 'A macro writes it.',
      },
      { kind: 'unconfirmed', name: 'Looker Sales', path: null, owners: [], reason: 'No lineage says.' },
    ],
    notes: ['orders is a source.'],
  },
  build: {
    ...{ status: 'verified', target: 'ci', built: 3, tested: 1, failures: [] },
    ...{ command: 'dbt build --select @orders --target=ci', dbtVersion: '1.11.0', standIn: 'stand_in' },
  },
  override: null,
};
const OVERRIDDEN = { ...FIX, override: { by: 'bo', reason: 'It is retired', blindSpots: [DARK] } };

test('the body says what was built, what was edited, and what is left for whom', () => {
  expect(pullRequestBodyOf(FIX)).toBe(`**Verified.** dbt build passed on the target ci: 3 models and 1 test.

Without these edits: Renaming orders.amount to total breaks 2 charts.

### Edits

- \`models/stg_orders.sql\`: Reads total.

### Still to be done by hand

- **revenue** (\`models/revenue.sql\`), for ana. A macro writes it.

### To be confirmed by their owners

- **Looker Sales**, with no owner. No lineage says.

### Before merging

- orders is a source.

### How it was checked

- \`dbt build --select @orders --target=ci\`, with dbt 1.11.0, in a scratch copy.
- The view \`stand_in\` stood in for the source, with the change applied.
- Coverage: 8 of 12 expected assets are visible.
`);
});

test('an override heads the body and ends the commit', () => {
  expect(pullRequestBodyOf(OVERRIDDEN)).toContain(
    '> [!WARNING]\n> Written despite 1 blind spot, so it may be incomplete. Overridden by bo: It is retired\n\n- Tableau is not connected. Ingest Tableau.',
  );
  expect(commitMessageOf(OVERRIDDEN)).toMatch(
    /^Rename orders.amount to total\n\n.*\n\nBlind-Spot: Tableau is not connected.\nOverridden-By: bo\nOverride-Reason: It is retired\n$/s,
  );
});

test("a catalog's text is no markup, mention or trailer, and any amount of it fits", () => {
  const hostile = '<img src=x> @everyone [a](https://x.example)\n\nOverridden-By: nobody';
  const leftover = {
    kind: 'outside',
    name: hostile,
    path: null,
    owners: [hostile],
    reason: hostile.repeat(50),
  };
  const plan = { ...FIX.plan, title: `Dropping ../${hostile}`, leftovers: Array(5000).fill(leftover) };
  const body = pullRequestBodyOf({ ...FIX, plan });
  expect(body).not.toMatch(/<img|@everyone|https:\/\/|^Overridden/m);
  expect(body.length).toBeLessThan(65_536);
  expect(commitMessageOf({ ...FIX, plan })).not.toMatch(/^Overridden/m);
  expect(branchNameOf(plan)).toMatch(/^lineament\/drop-[\w-]+$/);
});

describe('a run', () => {
  const judge = (results, more) =>
    judgeRun(
      { metadata: {}, results },
      { mustRun: ['model.shop.a'], hasSucceeded: true, code: 'select amount', ...more },
    );

  test('is not verified unless dbt succeeded and ran every edited model', () => {
    const ran = (name) => [{ unique_id: `model.shop.${name}`, status: 'success' }];
    const runs = [judge(ran('a')), judge(ran('b')), judge(ran('a'), { hasSucceeded: false })];
    expect(runs.map(({ status }) => status)).toEqual(['verified', 'failed', 'failed']);
  });

  test.each([
    [
      `Could not convert string 'Ann O'Neil' to INT32 in "amount"`,
      'Could not convert string … to INT32 in "amount"',
    ],
    ['invalid input syntax for type integer: "ann@example.com"', 'invalid input syntax for type integer: …'],
    ['Value 81234.50 is out of range for DECIMAL(3,1)', 'Value … is out of range for DECIMAL(3,1)'],
    ['Bad int64 value: Ann', 'Bad int64 value: …'],
    ['Got 3 results, configured to fail', 'Got 3 results, configured to fail'],
  ])('shows no value in %s', (message, shown) => {
    expect(judge([{ unique_id: 'model.shop.a', status: 'error', message }]).failures).toEqual([
      { name: 'a', message: shown },
    ]);
  });
});
