import { expect, test } from 'vitest';
import { placeKey } from '@/engine/catalog/place';
import { urn } from '@/test/records';
import { verdictWhileFiring } from './verify';

const [FIXED, OTHER] = ['dw.crm.step_50', 'dw.crm.step_1'].map((name) => ({
  asset: urn(name),
  column: 'email',
}));

test.each([
  ['no longer affects the fixed column', { affected: [OTHER] }, 'verified'],
  ['still lists it', { affected: [OTHER, FIXED] }, 'ineffective'],
  ['counts places that it does not list', { affected: [OTHER], affectedOmitted: 100 }, null],
  ['lists it, and counts others', { affected: [FIXED], affectedOmitted: 100 }, 'ineffective'],
])('the verdict on a fix of one column, where the finding %s', (_, finding, verdict) => {
  const approval = { places: [placeKey(FIXED)], verdict: null };
  expect(verdictWhileFiring(approval, finding)).toBe(verdict);
});
