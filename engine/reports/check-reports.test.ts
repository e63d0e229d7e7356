import { expect, test } from 'vitest';
import { COVERED, check } from '@/test/pull-request';
import { aspects, chart, field, table, tags } from '@/test/records';
import { checkMarkdown } from './check-markdown';
import { checkSarif } from './check-sarif';

const BASE = {
  sources: { orders: 'id, total' },
  models: { stg: 'select id, total from {orders}', mart: 'select id, total * 2 as doubled from {stg}' },
};
const withStaging = (stg) => ({ ...BASE, models: { ...BASE.models, stg } });
const sarifOf = (report) => checkSarif(report, '1.0.0', { file: 'head.json', line: 1 }).runs[0];

test('the comment gives the verdict, each break, the blind spot and the sum of the coverage', () => {
  const policy = {
    platforms: [...COVERED.platforms, { name: 'tableau', connected: false, expectedAssets: 3 }],
  };
  const report = check(BASE, withStaging('select id from {orders} where id > 0'), { policy });
  expect(checkMarkdown({ ...report, notChecked: [] })).toBe(`## Lineament: breaking

2 changes: 1 breaks something and 1 alters logic.

### Dropping stg.total

Dropping stg.total breaks at least 1 column of mart. Nothing can be seen inside Tableau.

| Effect | Where | What | Why | Owners |
|---|---|---|---|---|
| Hard break, first | dbt mart (models/mart.sql) | doubled | It names stg.total, which is gone. | No owner |

### Blind spots

- Tableau hosts consumers and is not connected (3 assets expected). **Ingest Tableau with its lineage, then mark it as connected in the policy.**

### Changed logic

- Changing which rows stg holds reaches 1 table.
  - Now: <code>where orders.id &gt; 0</code>

### Whom to tell

- **No owner**: mart

<sub>Coverage 50%: 3 of 6 expected assets are visible: 3 of 3 for tables and 0 of 3 for reports, which weigh the same (50%) × 1 of 1 consumers show which columns they use (100%) × 1 of 1 edges are parsed, not inferred (100%)</sub>
`);
});

test('a comment over new findings is not headed by a bare "safe"', () => {
  const base = { sources: { people: 'id, email:VARCHAR' } };
  const beyond = aspects(field('dbt:db.raw.people/email'), { globalTags: tags(['PII']) });
  const report = check(base, { ...base, models: { mailing: 'select email from {people}' } }, { beyond });
  expect(report.verdict).toBe('safe');
  expect(checkMarkdown(report)).toMatch(/^## Lineament: safe for its readers, but with new findings\n/);
});

test('names stay text in the comment and in SARIF', () => {
  const name = '@all <img src=x> [a](b) | {0}';
  const reader = chart('tile', ['db.s.t/a']).map((record) =>
    record.aspectName === 'chartInfo' ? { ...record, aspect: { json: { title: name } } } : record,
  );
  const base = [table('db.s.t', ['a', 'b', '[x](y){1}']), reader];
  const report = check(base, [table('db.s.t', 'b'), reader], { policy: {} });
  expect(checkMarkdown(report)).toContain('Looker @&#8203;all &lt;img src=x&gt; \\[a\\](b) \\| {0} |');
  expect(sarifOf(report).results[1]).toMatchObject({
    ruleId: 'unjudged-change',
    message: { text: expect.stringContaining('Dropping t.\\[x\\](y){{1}} breaks') },
    locations: [{ physicalLocation: { artifactLocation: { uri: 'head.json' } } }],
  });
});

test('a huge pull request still fits in a comment, and says that it was cut', () => {
  const columns = Array.from({ length: 400 }, (_, at) => `a_column_with_a_long_name_${at}`);
  const readers = columns.map((column) => chart(`tile_of_${column}`, [`db.s.t/${column}`]));
  const comment = checkMarkdown(
    check([table('db.s.t', ['id', ...columns]), ...readers], [table('db.s.t', 'id'), ...readers]),
  );
  expect(comment.length).toBeLessThan(65_000);
  expect(comment).toMatch(
    /^## Lineament: breaking\n\n400 changes.*### Whom to tell.*too short for the rest/s,
  );
});

test('an accepted break is a suppressed note in SARIF', () => {
  const policy = { ...COVERED, acceptedBreaks: [{ asset: 'stg', reason: 'Agreed' }] };
  expect(sarifOf(check(BASE, withStaging('select id from {orders}'), { policy })).results).toMatchObject([
    { ruleId: 'breaking-change', level: 'note', suppressions: [{ justification: 'Agreed' }] },
  ]);
});
