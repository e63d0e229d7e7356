import { expect, test } from 'vitest';
import { createSummarizer } from '@/engine/catalog/asset-summary';
import { piiRegression } from '@/engine/detectors/pii-regression/pii-regression';
import { rosterOf } from '@/engine/findings/roster';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { aspects, catalogOf, storeOf, table } from '@/test/records';
import { planOf } from './plan';
import { proposalOf } from './proposal';

const term = (name) =>
  aspects(`urn:li:glossaryTerm:${name.length}${name[0]}`, { glossaryTermInfo: { name } });

/** What the proposal adds to the column, beside a catalog's terms. */
function labelsFor(column, ...terms) {
  const records = [table('db.hr.employees', `employee_id, ${column}`), ...terms.map(term)];
  const catalog = catalogOf(records);
  const { findings, fixes } = scan({ catalog, policy: DEFAULT_POLICY, detectors: [piiRegression] });
  const [finding] = findings;
  const fix = fixes.get(finding.id)(rosterOf(storeOf(records)));
  const proposal = proposalOf(finding, fix, catalog, createSummarizer(catalog));
  const [{ change, alongside }] = planOf(proposal, {}, { finding, assets: new Map(), assessment: null });
  return [change, ...alongside].map(({ fact }) => `${fact.label.includes(':tag:') ? '#' : '@'}${fact.name}`);
}

test.each([
  ['email', [], '#Email Address'],
  ['religion', ['Revenue'], '#Religion'],
  ['email', ['Phone Number', 'E-mail Address'], '@E-mail Address'],
  ['email', ['Customer Email', 'Company Email', 'Non-PII Email'], '#Email Address'],
  ['ssn', ['Passport Number', 'Social Security Number'], '@Social Security Number'],
  ['email', ['user.contact.email'], '@user.contact.email'],
  ['disability', ['Diagnosis'], '#Health Data'],
  ['disability', ['Diagnosis', 'Health Information'], '@Health Information'],
  ['salary', ['Salary', 'Financial Data'], '@Salary'],
])('%s, beside the terms %j, is labelled PII and %s', (column, terms, expected) => {
  expect(labelsFor(column, ...terms)).toEqual(['#PII', expected]);
});
