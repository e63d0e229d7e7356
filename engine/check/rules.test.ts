import { expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { checkMarkdown } from '@/engine/reports/check-markdown';
import { checkSarif } from '@/engine/reports/check-sarif';
import { COVERED, check } from '@/test/pull-request';
import { headlineOf } from './describe-change';
import { gateOf } from './gate';

const RULE = { name: 'Health', data: ['special'], never: [{ name: '*marketing.*' }] };
const sources = { patients: 'patient_id, email:VARCHAR, diagnosis:VARCHAR' };
const inMarketing = { config: { schema: 'marketing' } };
const project = (models, nodes = { list: inMarketing }) => ({ sources, models, nodes });
const checked = (base, head, rule = RULE) => check(base, head, { policy: { ...COVERED, rules: [rule] } });
const flowsOf = ({ findings }) => findings.filter(({ detector }) => detector === 'forbidden-flow');

const EMAILS = 'select email from {patients}';
const PICKED = `${EMAILS} where diagnosis = 'E11'`;
/** In the base, the model has the schema that production gives it. */
const deployed = (models) => project(models, { list: { ...inMarketing, schema: 'prod_marketing' } });

test('a filter that picks people breaks the rule, in the comment and in SARIF', () => {
  const report = checked(deployed({ list: EMAILS }), project({ list: PICKED }));
  expect(headlineOf(report)).toBe('Breaks a rule');
  expect(report.rules).toMatchObject([{ before: 'holds', state: 'broken' }]);
  expect(checkMarkdown(report)).toContain('breaks the rule “Health” (models/list.sql)');
  const { results } = checkSarif(report, '1', { file: 'target' }).runs[0];
  expect(results.find(({ ruleId }) => ruleId === 'forbidden-flow')).toMatchObject({
    level: 'error',
    locations: [{ physicalLocation: { artifactLocation: { uri: 'models/list.sql' } } }],
  });
});

test.each([
  ['a new model, by its setting alone', project({}), RULE],
  [
    "a new model, by where the base's like it lie",
    deployed({ list: EMAILS }),
    { ...RULE, never: [{ name: 'prod_marketing.*' }] },
  ],
  ['a model that moves there', project({ added: PICKED }, {}), RULE],
  [
    'a model that moves out of its only place',
    project({ added: PICKED }, {}),
    { name: 'Health', data: ['special'], only: [{ name: 'raw.*' }, { name: 'prod.*' }] },
  ],
])("the pull request's own schema does not hide %s", (_, base, rule) => {
  const head = project({ ...base.models, added: PICKED }, { list: inMarketing, added: inMarketing });
  expect(flowsOf(checked(base, head, rule))).toMatchObject([{ location: { file: 'models/added.sql' } }]);
});

test('a breach that the base has is not new, until the data goes further', () => {
  const base = deployed({ list: PICKED });
  expect(flowsOf(checked(base, project({ list: PICKED })))).toEqual([]);
  const further = project(
    { list: PICKED, copy: 'select * from {list}' },
    { list: inMarketing, copy: inMarketing },
  );
  expect(flowsOf(checked(base, further))).toMatchObject([{ location: { file: 'models/copy.sql' } }]);
});

test('a column that breaks a rule is not listed as safe, and its neighbour is', () => {
  const list = 'select email, patient_id, diagnosis as segment from {patients}';
  const report = checked(deployed({ list: EMAILS }), project({ list }));
  expect(report.summary).toContain('2 changes: 1 breaks a rule and 1 is safe.');
  expect(checkMarkdown(report)).toContain(
    '1 safe change</summary>\n\n- Adding list.patient\\_id is safe.\n\n',
  );
});

test('a filter further up is reported in its own file', () => {
  const list = 'select email from {step}';
  const report = checked(deployed({ step: EMAILS, list }), project({ step: PICKED, list }));
  expect(flowsOf(report)).toMatchObject([{ location: { file: 'models/step.sql' } }]);
});

test('a fix is told', () => {
  const report = checked(deployed({ list: PICKED }), project({ list: EMAILS }));
  expect(checkMarkdown(report)).toContain('### Rules\n\n- **Holds** · Health');
});

test('a new place of no known region is not called plainly safe', () => {
  const rule = { name: 'EU', data: ['user'], only: [{ region: 'eu' }] };
  const nodes = { patients: { meta: { region: 'eu' } } };
  const [one, two] = [{ a: EMAILS }, { a: EMAILS, b: EMAILS }].map((models) => project(models, nodes));
  expect(headlineOf(checked(one, two, rule))).toBe('May break a rule');
  expect(headlineOf(checked(one, one, rule))).toBe('Safe');
  const gate = (head, failOn) =>
    gateOf(checked(one, head, rule), parsePolicy({ rules: [rule] }, 'It'), { failOn });
  expect([gate(two, 'high'), gate(two, 'critical'), gate(two, undefined), gate(one, 'high')]).toEqual([
    'cannot-tell',
    'safe',
    'cannot-tell',
    'safe',
  ]);
});

test('a broken rule fails the check, unless it lies below --fail-on and the check is not strict', () => {
  const rule = { ...RULE, severity: 'low' };
  const report = checked(project({}, {}), project({ list: PICKED }), rule);
  const gate = (options) => gateOf(report, parsePolicy({ rules: [rule] }, 'It'), options);
  expect([gate({ strict: true, failOn: 'high' }), gate({ failOn: 'high' }), gate({})]).toEqual([
    'breaking',
    'safe',
    'breaking',
  ]);
  expect(report).toMatchObject({ verdict: 'breaking', verdicts: { readers: 'safe', rules: 'breaking' } });
});

const EXCUSING = { ...RULE, unless: ['aggregated'] };
const totalsBy = (keys) => `select ${keys}, max(diagnosis) as worst from {patients} group by ${keys}`;
const withRefs = (base) => ({
  ...base,
  sources: { patients: `${sources.patients}, plan:VARCHAR, acct_ref:VARCHAR` },
});

test.each([
  ['patient_id', 'breaking', 'breaks a rule'],
  ['acct_ref', 'cannot-tell', 'may break a rule'],
])('adding %s to the keys of an aggregate is safe in no format', (key, status, words) => {
  const [base, head] = [deployed({ list: totalsBy('plan') }), project({ list: totalsBy(`plan, ${key}`) })];
  const report = checked(withRefs(base), withRefs(head), EXCUSING);
  expect(report.verdict).toBe(status);
  expect(report.changes.find(({ kind }) => kind === 'add')).toMatchObject({ status });
  expect(checkMarkdown(report)).toContain(`${key.replace('_', '\\_')} ${words}.`);
  expect(checkMarkdown(report)).not.toMatch(/safe/i);
});

test('the key is blamed where it is added, above the forbidden place', () => {
  const models = (keys) => ({ step: totalsBy(keys), list: 'select * from {step}' });
  const [base, head] = [deployed(models('plan')), project(models('plan, patient_id'))];
  const report = checked(withRefs(base), withRefs(head), EXCUSING);
  expect(report.changes.filter(({ status }) => status === 'safe')).toEqual([]);
});

test('a new table that raises a doubt is not safe, and one beside it is', () => {
  const models = { list: EMAILS, added: totalsBy('acct_ref'), other: EMAILS };
  const head = project(models, { list: inMarketing, added: inMarketing });
  const report = checked(withRefs(deployed({ list: EMAILS })), withRefs(head), EXCUSING);
  expect(report.summary).toContain('2 changes: 1 may break a rule and 1 is safe.');
  expect(checkSarif(report, '1', { file: 'target' }).runs[0].results).toContainEqual(
    expect.objectContaining({ ruleId: 'unjudged-rule', level: 'warning' }),
  );
});

test.each([
  ['cannot-tell', 'create table db.marketing.leak as select * from {{ this }}'],
  ['cannot-tell', 'create or replace table db.marketing.leak clone {{ this }}'],
  ['cannot-tell', "copy {{ this }} to 'out.csv'"],
  ['cannot-tell', "unload ('select diagnosis from {{ this }}') to 's3://out'"],
  [
    'cannot-tell',
    "delete from {{ ref('list') }} where email not in (select email from {{ this }} where diagnosis = 'E11')",
  ],
  ['safe', "insert into audit.log select '{{ this }}', count(*) from {{ this }}"],
  ['safe', 'insert into audit.log select email from {{ this }}'],
  ['safe', 'delete from {{ this }} where diagnosis is null'],
  ['safe', 'grant select on {{ this }} to analyst; create index i on {{ this }} (diagnosis)'],
])('it is %s to add the hook %s', (verdict, sql) => {
  const models = { list: EMAILS, cases: 'select email, diagnosis from {patients}' };
  const base = deployed(models);
  const cases = { config: { materialized: 'table', 'post-hook': [{ sql }] } };
  expect(checked(base, { ...base, nodes: { ...base.nodes, cases } }).verdicts.rules).toBe(verdict);
});
