import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Origins } from './origins';

test('origins come as the steps list their sources', () => {
  const sources = { report: ['union', 'near'], union: ['b', 'a', 'report'] };
  expect(new Origins((name) => sources[name] ?? []).inOrder('report')).toEqual(['b', 'a', 'near']);
});

test('their order does not depend on what was asked before, which a rescan skips', () => {
  const name = fc.constantFrom(...'abcdefghij');
  const graph = fc.dictionary(name, fc.uniqueArray(name, { maxLength: 3 }));
  fc.assert(
    fc.property(graph, fc.array(name), name, (sources, earlier, column) => {
      const [fresh, used] = [0, 1].map(() => new Origins((step) => sources[step] ?? []));
      for (const other of earlier) used.pathsTo(other);
      expect(used.inOrder(column)).toEqual(fresh.inOrder(column));
      expect(used.inOrder(column).toSorted()).toEqual(fresh.of(column).toSorted());
    }),
  );
});
