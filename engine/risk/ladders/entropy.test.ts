import { expect, test } from 'vitest';
import { entropyLoss } from './entropy';

test('the loss is the same to its last digit, in whatever order the groups come', () => {
  const counts = Array.from({ length: 200 }, (_, at) => at + 1);
  const rotations = counts.map((_, at) => [...counts.slice(at), ...counts.slice(0, at)]);
  expect(new Set(rotations.map((rotated) => entropyLoss(rotated, [20_100]))).size).toBe(1);
});
