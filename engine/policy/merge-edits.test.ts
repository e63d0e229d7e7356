import { expect, test } from 'vitest';
import { mergeEdits } from './merge-edits';
import { parsePolicy, withoutDefaults } from './policy';

function merged(...policies) {
  const { policy, clashes } = mergeEdits(...policies.map((policy) => parsePolicy(policy, 'It')));
  return [withoutDefaults(policy), clashes];
}

test('edits to different settings are both kept, even in one section', () => {
  expect(merged({}, { measure: { k: 9 } }, { measure: { l: 3 }, scope: { exclude: ['tmp'] } })).toEqual([
    { measure: { k: 9, l: 3 }, scope: { exclude: ['tmp'] } },
    [],
  ]);
});

test('a setting that both changed is a clash, unless they agree', () => {
  const excluding = (name) => ({ scope: { exclude: [name] } });
  expect(merged({}, excluding('a'), excluding('b'))).toEqual([excluding('a'), [['scope', 'exclude']]]);
  expect(merged({}, excluding('a'), excluding('a'))).toEqual([excluding('a'), []]);
});

test('a setting that was put back to its default stays so', () => {
  const base = { pii: { labelToAdd: 'Personal' } };
  expect(merged(base, {}, { pii: { ...base.pii, people: ['guest'] } })).toEqual([
    { pii: { people: ['guest'] } },
    [],
  ]);
});
