import { expect, test } from 'vitest';
import { PLACE_KEYS } from '@/engine/policy/places';
import { templatesFor } from './templates';

test('a development database is named once, and a development schema by itself', () => {
  const name = ['dev_ana.core.*', 'dev_ana.marts.*', 'dw.sandbox.*', 'dw.core.*'].map((value) => ({ value }));
  const choices = { ...Object.fromEntries(PLACE_KEYS.map((key) => [key, []])), name };
  expect(templatesFor(choices).at(-1).never).toEqual([{ name: 'dev_ana.*' }, { name: 'dw.sandbox.*' }]);
});
