import { readFile } from 'node:fs/promises';
import { LineamentError } from '@/engine/base/errors';
import { findColumn } from '@/engine/risk/columns/names';
import { type Hierarchy, parseHierarchy } from '@/engine/risk/ladders/hierarchy';
import { type MitigationRequest, mitigate } from '@/engine/risk/mitigate';
import { mitigationReport } from '@/engine/risk/mitigation-report';
import { pausing } from '@/engine/risk/progress';
import { contentsOf } from '@/engine/risk/release/columns';
import { type Concern, prepareRelease } from '@/engine/risk/release/release';
import { releasedRows, unconfirmedIn } from '@/engine/risk/release/rows';
import { unmeasuredIn } from '@/engine/risk/selection';
import { describeUnmeasured } from '@/engine/risk/wording';
import { writerFor } from '@/server/measure/destination';
import { checkDestination, saveFile } from '@/server/measure/save-file';
import { withSource } from '@/server/measure/with-source';
import { explainFileError } from '@/server/platform/file-errors';
import { assignmentsOf, chooseColumns, loadChosen, namesIn, type TableOptions } from '../column-options';
import { loadPolicy } from '../load-policy';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { mitigateText } from '../reporters/mitigate-text';
import { warn, withProgressBar } from '../terminal';

export interface MitigateOptions extends TableOptions {
  maxSuppression?: number;
  hierarchy?: string[];
  pin?: string[];
  keep?: string[];
  confirm?: string[];
  out?: string;
  format: 'text' | 'json';
}

export async function runMitigate(options: MitigateOptions): Promise<Outcome> {
  const policy = await loadPolicy(options.policy);
  const { csv, out, k = policy.measure.k, maxSuppression = policy.measure.maxSuppression } = options;
  const target = { ...policy.measure, k, maxSuppression };
  const { mitigation, contents, notes } = await withProgressBar((draw) =>
    withSource(csv, options, async (source, database) => {
      const onProgress = pausing(draw);
      const chosen = chooseColumns(source, options, policy);
      const hierarchyFiles = assignmentsOf(source, chosen.selection, '--hierarchy', options.hierarchy ?? []);
      const hierarchies = await readHierarchies(hierarchyFiles);
      const pins = parsePins(assignmentsOf(source, chosen.selection, '--pin', options.pin ?? []));
      const [keep = [], confirmed = []] = (['keep', 'confirm'] as const).map((flag) =>
        namesIn(source, options[flag] ?? [], `--${flag}`).map((name) => findColumn(source, name)),
      );
      const write = out === undefined ? undefined : writerFor(out, source.format);
      if (out !== undefined) await checkDestination(out, [csv, ...hierarchyFiles.values()]);

      const { table, selection, notes } = await loadChosen(
        { source, database },
        chosen,
        { ...options, others: keep },
        onProgress,
      );
      const request: MitigationRequest = { ...target, selection, hierarchies, pins };
      const mitigation = await mitigate(table, request, onProgress);
      const [best] = mitigation.tradeOffs;
      if (out === undefined || !write || !best) return { mitigation, notes };

      const release = await prepareRelease(table, { ...request, levels: best.levels, keep }, onProgress);
      const unconfirmed = unconfirmedIn(release, confirmed);
      if (unconfirmed.length > 0) throw refusal(out, unconfirmed);
      await saveFile(out, write(releasedRows(table, release, confirmed, onProgress)));
      const unmeasured = unmeasuredIn(
        table.profiles.filter(({ position }) => keep.includes(position)),
        selection,
      );
      return {
        mitigation,
        contents: contentsOf(table.profiles, selection, keep),
        notes: [
          ...notes,
          `Wrote ${out}.`,
          ...(unmeasured.length > 0 ? [describeUnmeasured(unmeasured)] : []),
        ],
      };
    }),
  );
  for (const note of [...mitigation.notes, ...notes]) warn(note);
  return {
    output:
      options.format === 'json'
        ? jsonReport({ ...mitigationReport(mitigation, target), ...contents })
        : mitigateText(mitigation, target, contents),
    exitCode: mitigation.tradeOffs.length > 0 ? EXIT.ok : EXIT.gateFailed,
  };
}

async function readHierarchies(paths: ReadonlyMap<number, string>): Promise<Map<number, Hierarchy>> {
  const hierarchies = new Map<number, Hierarchy>();
  for (const [position, path] of paths) {
    const bytes = await readFile(path).catch((error) => explainFileError(path, error));
    hierarchies.set(position, await parseHierarchy(path, bytes));
  }
  return hierarchies;
}

function parsePins(levels: ReadonlyMap<number, string>): Map<number, number> {
  return new Map(
    [...levels].map(([position, level]) => {
      if (/^\d+$/.test(level)) return [position, Number(level)];
      throw new LineamentError(
        'bad-input',
        `--pin takes a level, such as 0 for unchanged, and not "${level}".`,
      );
    }),
  );
}

function refusal(path: string, concerns: readonly Concern[]): LineamentError {
  const reasons = concerns.map(({ column, reason }) => `"${column}" ${reason}.`);
  const them = concerns.length === 1 ? 'it' : 'them';
  return new LineamentError(
    'refused',
    `${path} was not written. ${reasons.join(' ')} Leave ${them} out, or name ${them} in --confirm to write ${them} all the same.`,
  );
}
