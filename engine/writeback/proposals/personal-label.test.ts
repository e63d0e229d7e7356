import { expect, test } from 'vitest';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { rosterOf } from '@/engine/findings/roster';
import { parsePolicy } from '@/engine/policy/policy';
import { aspects, storeOf, table } from '@/test/records';
import { personalLabel } from './personal-label';

const defined = (name, more) => aspects(`urn:li:tag:${name}`, { tagProperties: { name }, ...more });

test.each([
  ['a new tag where there is none', [], {}, 'tag:PII'],
  ['a label that nothing uses yet', [defined('contains_pii')], {}, 'tag:contains_pii'],
  ['no label that was deleted', [defined('pii', { status: { removed: true } })], {}, 'tag:PII'],
  [
    'the label of columns before that of tables',
    [table('a', 'x @PII', { labels: ['PII_Data'] })],
    {},
    'glossaryTerm:PII',
  ],
  [
    'no label for one kind of data, and no negation',
    [table('a', 'x #pii_email, y #Non-PII, z #pii_false')],
    {},
    'tag:PII',
  ],
  ['PII before a regulation', [table('a', 'x #HIPAA, y #HIPAA, z #pii')], {}, 'tag:pii'],
  ["a new tag in the policy's own word", [], { labels: ['restricted'] }, 'tag:Restricted'],
  [
    'the label that the policy names',
    [table('a', 'x #PII, y @GDPR')],
    { labelToAdd: 'gdpr' },
    'glossaryTerm:GDPR',
  ],
])('it proposes %s', (_, records, pii, expected) => {
  const store = storeOf(records);
  const { urn } = personalLabel(buildCatalog(store), rosterOf(store), parsePolicy({ pii }, 'The policy').pii);
  expect(urn).toBe(`urn:li:${expected}`);
});
