import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '@/engine/base/collections';
import { buildLadder } from '../ladders/ladder';
import { findTradeOffs } from './trade-offs';

const VALUES = 8;
/** A hierarchy in which level n divides a value by the product of the first n factors. */
const factors = fc.array(fc.constantFrom(1, 2, 2, 3, VALUES), { maxLength: 3 });
const problems = fc.record({
  columns: fc.array(factors, { minLength: 1, maxLength: 4 }),
  // The last two cells of a row are its sensitive value and its person.
  rows: fc.array(fc.array(fc.nat(VALUES - 1), { minLength: 6, maxLength: 6 }), {
    minLength: 1,
    maxLength: 60,
    size: 'max',
  }),
  k: fc.integer({ min: 2, max: 5 }),
  maxSuppression: fc.constantFrom(0, 0.04, 0.29, 0.5, 1),
  hasSensitive: fc.boolean(),
  hasPerson: fc.boolean(),
  pin: fc.option(fc.nat(3), { nil: undefined }),
});

const coarser = (value, steps, level) => Math.floor(value / steps.slice(0, level).reduce((a, b) => a * b, 1));
const pinsOf = ({ pin, columns }) => [pin && pin % (columns[0].length + 1)];

function search(problem, searchLimit) {
  const { rows, columns, hasSensitive, hasPerson } = problem;
  const encode = (at) => {
    const values = [...new Set(rows.map((row) => row[at]))];
    const codes = Int32Array.from(rows, (row) => values.indexOf(row[at]));
    const counts = Int32Array.from(values, (value) => rows.filter((row) => row[at] === value).length);
    return { codes, counts, values: values.map(String), cardinality: values.length };
  };
  const quasiIdentifiers = columns.map((_, at) => encode(at));
  const ladders = quasiIdentifiers.map((column, at) =>
    buildLadder(
      column,
      columns[at].map((_, below) => ({
        step: { kind: 'hierarchy', level: below + 1 },
        labelOf: (code) => String(coarser(Number(column.values[code]), columns[at], below + 1)),
      })),
    ),
  );
  const population = {
    length: rows.length,
    quasiIdentifiers,
    sensitive: hasSensitive ? encode(4) : undefined,
    person: hasPerson ? encode(5) : undefined,
  };
  return findTradeOffs(
    population,
    { ...problem, l: 2, ladders, pins: pinsOf(problem), searchLimit },
    () => {},
  );
}

/** Every combination that passes, worked out from the definitions with none of the engine's code. */
function exhaust(problem) {
  const { rows, columns, k, maxSuppression, hasSensitive, hasPerson } = problem;
  const [pin] = pinsOf(problem);
  const all = columns.reduce(
    (heads, steps) => heads.flatMap((head) => [0, ...steps].map((_, level) => [...head, level])),
    [[]],
  );
  const distinct = (group, at) => new Set(group.map((row) => row[at])).size;
  return all
    .filter(([first]) => first === (pin ?? first))
    .flatMap((levels) => {
      const at = (row, column, level = levels[column]) => coarser(row[column], columns[column], level);
      const groups = [...groupBy(rows, (row) => String(levels.map((_, column) => at(row, column)))).values()];
      const size = (group) => (hasPerson ? distinct(group, 5) : group.length);
      const kept = groups.filter((group) => size(group) >= k && (!hasSensitive || distinct(group, 4) >= 2));
      const suppressedRows = rows.length - kept.flat().length;
      if (kept.length === 0 || suppressedRows > Math.floor(maxSuppression * rows.length + 1e-9)) return [];
      const alike = (row, column, level) =>
        rows.filter((other) => at(other, column, level) === at(row, column, level)).length;
      const losses = rows.flatMap((row) =>
        levels.map((level, column) => -Math.log2(alike(row, column, 0) / alike(row, column, level))),
      );
      return {
        levels,
        suppressedRows,
        minK: Math.min(...kept.map(size)),
        loss: losses.reduce((a, b) => a + b),
      };
    });
}

function expectTrue(tradeOffs, passing) {
  for (const { levels, suppressedRows, minK, entropyLoss } of tradeOffs)
    expect(passing).toContainEqual({ levels, suppressedRows, minK, loss: expect.closeTo(entropyLoss, 6) });
}

test('the pruned search finds the same best few as an exhaustive one', async () => {
  await fc.assert(
    fc.asyncProperty(problems, async (problem) => {
      const passing = exhaust(problem);
      const isFiner = (a, b) => a !== b && a.levels.every((level, at) => level <= b.levels[at]);
      const best = passing.filter((one) => !passing.some((other) => isFiner(other, one)));
      const least = best.map(({ loss }) => loss).sort((a, b) => a - b);
      const { tradeOffs, isOptimal } = await search(problem, 1000);
      expect(isOptimal).toBe(true);
      expect(tradeOffs.map(({ entropyLoss }) => entropyLoss)).toEqual(
        least.slice(0, 4).map((loss) => expect.closeTo(loss, 6)),
      );
      expectTrue(tradeOffs, best);
    }),
    { numRuns: 400 },
  );
});

test('past its limit, the search still reaches the target, and claims the optimum only when it has it', async () => {
  let unproven = 0;
  await fc.assert(
    fc.asyncProperty(problems, async (problem) => {
      const passing = exhaust(problem);
      const { tradeOffs, isOptimal } = await search(problem, 1);
      expect(tradeOffs.length > 0).toBe(passing.length > 0);
      expectTrue(tradeOffs, passing);
      if (!isOptimal) unproven++;
      else if (tradeOffs[0])
        expect(tradeOffs[0].entropyLoss).toBeCloseTo(Math.min(...passing.map(({ loss }) => loss)), 6);
    }),
    { numRuns: 200 },
  );
  expect(unproven).toBeGreaterThan(0);
});
