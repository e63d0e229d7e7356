import { expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { catalogOf, feature, model, modelUrn, table } from '@/test/records';
import { checksOf } from './model-checks';
import { modelsViewOf } from './model-view';
import { createViewContext } from './view-context';

const catalog = catalogOf([
  table('t', 'x, y'),
  feature('f_offline.x', ['t']),
  feature('f_online.x', ['t']),
  model('m', ['f_offline.x'], { label: 't/y' }),
]);

function statesUnder(draft, baseline) {
  const policy = parsePolicy(draft, 'The policy');
  const gaps = scan({ catalog, baseline, policy }).notChecked.filter(({ assets }) =>
    assets.includes(modelUrn('m')),
  );
  const [view] = modelsViewOf(createViewContext(catalog, policy)).models;
  return checksOf(view, { found: new Set(), gaps }).map(({ state }) => state);
}

test.each([
  ['everything is known', {}, catalog, 'clear clear clear clear'],
  ['there is no baseline', {}, null, 'clear clear unchecked clear'],
  ['no side is known', { ml: { offlineWords: ['batch'] } }, catalog, 'clear unchecked clear clear'],
  ['it is out of scope', { scope: { exclude: ['m'] } }, catalog, 'unchecked unchecked unchecked unchecked'],
  [
    'an exception names it',
    { exceptions: [{ action: 'suppress', detector: 'target-leakage', asset: 'm', reason: 'Known.' }] },
    catalog,
    'unchecked clear clear clear',
  ],
])('a model is clear only where it was checked: %s', (_, policy, baseline, states) => {
  expect(statesUnder(policy, baseline).join(' ')).toBe(states);
});
