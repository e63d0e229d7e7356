import { type Measurement, measure } from '@/engine/risk/measure';
import { pausing } from '@/engine/risk/progress';
import { isAtLeast, type Verdict } from '@/engine/risk/verdict';
import { summaryOf } from '@/engine/risk/wording';
import { withSource } from '@/server/measure/with-source';
import { chooseColumns, loadChosen, type TableOptions } from '../column-options';
import { loadPolicy } from '../load-policy';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { measureText } from '../reporters/measure-text';
import { warn, withProgressBar } from '../terminal';

export interface MeasureOptions extends TableOptions {
  failOn?: Verdict;
  format: keyof typeof REPORTERS;
}

const REPORTERS = {
  text: measureText,
  json: (result: Measurement) => jsonReport({ ...result, headline: summaryOf(result) }),
};

export async function runMeasure(options: MeasureOptions): Promise<Outcome> {
  const policy = await loadPolicy(options.policy);
  const thresholds = { ...policy.measure, k: options.k ?? policy.measure.k };
  const { result, notes } = await withProgressBar((draw) =>
    withSource(options.csv, options, async (source, database) => {
      const onProgress = pausing(draw);
      const chosen = chooseColumns(source, options, policy);
      const { table, selection, notes } = await loadChosen({ source, database }, chosen, options, onProgress);
      return { result: await measure(table, selection, thresholds, onProgress), notes };
    }),
  );
  for (const note of [...notes, ...result.notes]) warn(note);
  const hasFailed = options.failOn && isAtLeast(result.verdict, options.failOn);
  return { output: REPORTERS[options.format](result), exitCode: hasFailed ? EXIT.gateFailed : EXIT.ok };
}
