import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupSimilar } from './similar-shapes';

test('two sets are grouped exactly when their Jaccard similarity reaches the threshold', () => {
  const tokens = (most) => fc.uniqueArray(fc.nat(80).map(String), { maxLength: most, size: 'max' });
  fc.assert(
    fc.property(
      tokens(50),
      tokens(6),
      tokens(6),
      fc.integer({ min: 50, max: 100 }),
      (common, x, y, percent) => {
        const [a, b] = [x, y].map((own) => new Set(['id', ...common, ...own]));
        const all = new Set([...a, ...b]).size;
        const isSimilar = 100 * (a.size + b.size - all) >= percent * all;
        expect(groupSimilar([a, b], (set) => set, percent / 100).length).toBe(isSimilar ? 1 : 0);
      },
    ),
    { numRuns: 2000 },
  );
});
