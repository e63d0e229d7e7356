import { expect, test } from 'vitest';
import { catalogOf, table } from '@/test/records';
import { diffSchema } from './diff-schema';

function diff(before, after, sourcesOf = undefined) {
  const [old, fresh] = [before, after].map((columns) => catalogOf([table('t', columns)]).columns);
  return diffSchema(old, fresh, { grammar: 'generic', sourcesOf }).map((change) =>
    [
      change.kind,
      'before' in change && change.before.name,
      'after' in change && change.after.name,
      'clue' in change && change.clue,
    ]
      .filter(Boolean)
      .join(' '),
  );
}

test.each([
  ['a, b', 'B, A', []],
  ['a, b:int', 'a, b:bigint, c', ['retyped b b', 'added c']],
  ['a, user_id', 'userId, a', ['renamed user_id userId spelling']],
  ['a, b "Net of tax"', 'c "Net of tax", a', ['renamed b c description']],
  ['a, b, c, d', 'x, a, y, z, d', ['renamed b y position', 'renamed c z position', 'added x']],
  ['a, b, c', 'a, c, d', ['dropped b', 'added d']],
  ['a, b "Net"', 'a, c "Gross"', ['dropped b', 'added c']],
])('from %s to %s', (before, after, changes) => {
  expect(diff(before, after)).toEqual(changes);
});

test('a column with the same source under a new name is renamed, wherever it stands', () => {
  expect(diff('a, b', 'c, a', ({ name }) => (name === 'a' ? null : 'upstream'))).toEqual([
    'renamed b c source',
  ]);
});
