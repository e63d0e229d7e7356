import { measure } from '@/engine/measure/measure';
import { pausing } from '@/engine/measure/progress';
import { positionsIn } from '@/engine/measure/selection';
import { Table } from '@/engine/measure/table/table';
import { isAtLeast, type Verdict } from '@/engine/measure/verdict';
import { withSource } from '@/server/measure/with-source';
import { chooseColumns, type TableOptions } from '../column-options';
import { loadPolicy } from '../load-policy';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { measureText } from '../reporters/measure-text';
import { warn, withProgressBar } from '../terminal';

export interface MeasureOptions extends TableOptions {
  failOn?: Verdict;
  format: keyof typeof REPORTERS;
}

const REPORTERS = { text: measureText, json: jsonReport };

export async function runMeasure(options: MeasureOptions): Promise<Outcome> {
  const policy = await loadPolicy(options.policy);
  const thresholds = { ...policy.measure, k: options.k ?? policy.measure.k };
  const { result, notes } = await withProgressBar((draw) =>
    withSource(options.csv, async (source, database) => {
      const onProgress = pausing(draw);
      const { profiles, selection } = chooseColumns(source, options, policy);
      const table = await Table.load(database, source, profiles, positionsIn(selection), onProgress);
      return { result: await measure(table, selection, thresholds, onProgress), notes: table.notes };
    }),
  );
  for (const note of [...notes, ...result.notes]) warn(note);
  const hasFailed = options.failOn && isAtLeast(result.verdict, options.failOn);
  return { output: REPORTERS[options.format](result), exitCode: hasFailed ? EXIT.gateFailed : EXIT.ok };
}
