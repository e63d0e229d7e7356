import { expect, test } from 'vitest';
import { catalogOf, table, typed, urn } from '@/test/records';
import { progressOf } from './change-progress';

const DROP = { kind: 'drop' };
const rename = (to) => ({ kind: 'rename', to });
const having = (types) => table('t', null, typed(types));

test.each([
  [DROP, having({ a: 'int' }), 'pending'],
  [DROP, having({ b: 'int' }), 'made'],
  [DROP, table('t'), 'obsolete'],
  [DROP, table('t', 'b', { removed: true }), 'obsolete'],
  [DROP, table('other', 'b'), 'obsolete'],
  [rename('b'), having({ a: 'int' }), 'pending'],
  [rename('b'), having({ B: 'int' }), 'made'],
  [rename('b'), having({ c: 'int' }), 'obsolete'],
  [rename('b'), having({ a: 'int', b: 'int' }), 'obsolete'],
  [rename('A'), having({ a: 'int' }), 'pending'],
  [rename('A'), having({ A: 'int' }), 'made'],
  [{ kind: 'retype', to: 'float' }, having({ a: 'varchar' }), 'pending'],
  [{ kind: 'retype', to: 'float' }, having({ a: 'FLOAT' }), 'made'],
  [{ kind: 'redefine', meaning: 'net' }, having({ a: 'int' }), 'pending'],
  [{ kind: 'redefine', meaning: 'net' }, having({ b: 'int' }), 'obsolete'],
  [{ kind: 'add' }, having({ b: 'int' }), 'pending'],
  [{ kind: 'add' }, having({ a: 'int' }), 'made'],
])('case %#: %j of t.a', (change, records, expected) => {
  expect(progressOf(catalogOf(records), { subject: { asset: urn('t'), column: 'a' }, change })).toBe(
    expected,
  );
});
