import { expect, test } from 'vitest';
import { whenFound } from './lifecycle';

const seen = (severity, ...extent) => ({ severity, extent });
const BY_POLICY = { isPolicyNew: true };

/** Accepts the first state into the backlog, and says whether it is still there after the others. */
function staysAccepted(first, ...later) {
  let tracked = { ...first, status: 'open', accepted: true, dismissal: null, known: null };
  for (const [found, circumstances] of later)
    tracked = { ...tracked, ...found, ...whenFound(tracked, found, circumstances) };
  return tracked.accepted;
}

test.each([
  ['a column', seen('high', 'a')],
  ['severity', seen('low', 'a', 'b')],
])('a finding that gets back %s is worse if that was fixed, and not if the policy hid it', (_, less) => {
  const whole = seen('high', 'a', 'b');
  expect(staysAccepted(whole, [less], [whole])).toBe(false);
  expect(staysAccepted(whole, [less, BY_POLICY], [less], [whole, BY_POLICY])).toBe(true);
});

test('an undone fix returns its finding to the backlog, unless it comes back worse', () => {
  const resolved = { ...seen('high', 'a'), status: 'resolved', dismissal: null, wasAccepted: true };
  const undone = { isFixUndone: true };
  expect(whenFound(resolved, seen('high', 'a'), undone)).toMatchObject({ status: 'open', accepted: true });
  expect(whenFound(resolved, seen('high', 'a', 'b'), undone)).toMatchObject({ accepted: false });
});

test('what is fixed while the policy hides the rest is still worse when it returns', () => {
  const narrowed = [seen('high', 'a', 'b'), BY_POLICY];
  expect(staysAccepted(seen('high', 'a', 'b', 'c'), narrowed, [seen('high', 'a')], narrowed)).toBe(false);
});
