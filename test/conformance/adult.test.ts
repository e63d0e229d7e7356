import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { lineamentJson } from '../cli';
import { createScratch } from '../scratch';
import { PUBLIC_DATA, readJson } from './public-data';

const DATA = join(PUBLIC_DATA, 'data');
const { kAnonymity, optimalGeneralisation } = readJson(join(DATA, 'reference-values.json'));
const scratch = createScratch();
afterAll(scratch.remove);

test.each(kAnonymity.cases)("sdcMicro's counts for $quasiIdentifiers", async (expected) => {
  const { file, quasiIdentifiers, sensitive, rows, classes, minK, distinctL } = expected;
  const args = ['--csv', join(DATA, file), '--columns', String(quasiIdentifiers), '--sensitive', sensitive];
  expect(await lineamentJson(['measure', ...args])).toMatchObject({
    ...{ rows, classes, minK, distinctL },
    unique: expected.uniqueRows,
    belowK: expected.rowsBelowK5,
    belowL: expected.rowsWithDistinctL1,
  });
});

test.each(optimalGeneralisation.cases)(
  "ARX's optimum for k = $k and suppression of $suppressionLimit",
  async (expected) => {
    const { k, quasiIdentifiers, fromOurExhaustiveSearch: exhaustive } = expected;
    const out = join(scratch.folder, 'out.csv');
    const options = ['--columns', String(quasiIdentifiers), '--k', String(k)];
    const hierarchies = quasiIdentifiers.map(
      (column) =>
        `--hierarchy=${column}=${join(DATA, 'adult', 'hierarchies', `adult_hierarchy_${column}.csv`)}`,
    );
    const { best, rows, combinations, isOptimal } = await lineamentJson([
      ...['mitigate', '--csv', join(DATA, optimalGeneralisation.file), ...options, ...hierarchies],
      ...['--max-suppression', String(expected.suppressionLimit), '--out', out],
    ]);
    expect(quasiIdentifiers.map((column) => best.levels[column])).toEqual(expected.optimalLevels);
    expect(best.entropyLoss).toBeCloseTo(expected.informationLoss, 5);
    expect([best.suppressedRows, combinations, isOptimal]).toEqual([
      exhaustive.suppressedRows,
      exhaustive.latticeNodes,
      true,
    ]);
    expect(await lineamentJson(['measure', '--csv', out, ...options])).toMatchObject({
      rows: rows - best.suppressedRows,
      minK: best.minK,
      verdict: 'clear',
    });
  },
);
