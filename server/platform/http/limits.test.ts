import { expect, test } from 'vitest';
import { createRateLimit, requireShallow } from './limits';

test('a caller has a burst of 2,000 calls and then 200 a second, whatever others do', () => {
  let now = 0;
  const spend = createRateLimit(() => now);
  const callsLeft = (caller) => {
    let calls = 0;
    expect(() => {
      for (; calls < 10_000; calls++) spend(caller);
    }).toThrow('Too many calls');
    return calls;
  };
  expect([callsLeft('ada'), callsLeft('ada'), callsLeft('bo')]).toEqual([2000, 0, 2000]);
  now += 1000;
  expect(callsLeft('ada')).toBe(200);
  now += 3_600_000;
  expect(callsLeft('ada')).toBe(2000);
});

test('brackets in strings, and side by side, are no nesting', () => {
  const wide = JSON.stringify([`\\"${'['.repeat(100)}`, ...Array(100).fill({ a: [] })]);
  expect(() => requireShallow(wide)).not.toThrow();
  expect(() => requireShallow(`["\\\\",${'{"a":'.repeat(64)}`)).toThrow('64 levels');
});
