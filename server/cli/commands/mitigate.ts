import { readFile } from 'node:fs/promises';
import { LineamentError } from '@/engine/errors';
import { findColumn } from '@/engine/measure/columns/names';
import type { ColumnProfile } from '@/engine/measure/columns/profile';
import { type Hierarchy, parseHierarchy } from '@/engine/measure/ladders/hierarchy';
import { type MitigationRequest, mitigate } from '@/engine/measure/mitigate';
import { mitigationReport } from '@/engine/measure/mitigation-report';
import { pausing } from '@/engine/measure/progress';
import { identifiersIn, releaseCsv } from '@/engine/measure/release';
import { positionsIn, type Selection, unmeasuredIn } from '@/engine/measure/selection';
import { Table } from '@/engine/measure/table/table';
import { listOf } from '@/engine/util/prose';
import { explainFileError } from '@/server/file-errors';
import { checkDestination, saveFile } from '@/server/measure/save-file';
import { withSource } from '@/server/measure/with-source';
import { assignmentsOf, chooseColumns, namesIn, type TableOptions } from '../column-options';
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
  out?: string;
  format: 'text' | 'json';
}

export async function runMitigate(options: MitigateOptions): Promise<Outcome> {
  const policy = await loadPolicy(options.policy);
  const { csv, out, k = policy.measure.k, maxSuppression = policy.measure.maxSuppression } = options;
  const target = { ...policy.measure, k, maxSuppression };
  const { mitigation, notes } = await withProgressBar((draw) =>
    withSource(csv, async (source, database) => {
      const onProgress = pausing(draw);
      const { profiles, selection } = chooseColumns(source, options, policy);
      const hierarchyFiles = assignmentsOf(source, selection, '--hierarchy', options.hierarchy ?? []);
      const request: MitigationRequest = {
        ...target,
        selection,
        hierarchies: await readHierarchies(hierarchyFiles),
        pins: parsePins(assignmentsOf(source, selection, '--pin', options.pin ?? [])),
      };
      const keep = namesIn(source, options.keep ?? [], '--keep').map((name) => findColumn(source, name));
      if (out !== undefined) await checkDestination(out, [csv, ...hierarchyFiles.values()]);

      const positions = out === undefined ? positionsIn(selection) : [...profiles.keys()];
      const table = await Table.load(database, source, profiles, positions, onProgress);
      const found = await mitigate(table, request, onProgress);
      const [best] = found.tradeOffs;
      if (out === undefined || !best) return { mitigation: found, notes: table.notes };
      await saveFile(out, releaseCsv(table, { ...request, levels: best.levels, keep }, onProgress));
      return { mitigation: found, notes: [...table.notes, describeRelease(out, profiles, selection, keep)] };
    }),
  );
  for (const note of [...mitigation.notes, ...notes]) warn(note);
  return {
    output:
      options.format === 'json'
        ? jsonReport(mitigationReport(mitigation, target))
        : mitigateText(mitigation, target),
    exitCode: mitigation.tradeOffs.length > 0 ? EXIT.ok : EXIT.gateFailed,
  };
}

async function readHierarchies(paths: ReadonlyMap<number, string>): Promise<Map<number, Hierarchy>> {
  const hierarchies = new Map<number, Hierarchy>();
  for (const [position, path] of paths) {
    const bytes = await readFile(path).catch((error) => explainFileError(path, error));
    hierarchies.set(position, parseHierarchy(path, bytes));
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

function describeRelease(
  path: string,
  profiles: ColumnProfile[],
  selection: Selection,
  keep: number[],
): string {
  const leftOut = identifiersIn(profiles, selection).filter(({ position }) => !keep.includes(position));
  const unmeasured = unmeasuredIn(profiles, selection);
  return [
    `Wrote ${path}.`,
    leftOut.length > 0 &&
      `It leaves out ${listOf(
        leftOut.map(({ name }) => name),
        20,
      )}; --keep changes that.`,
    unmeasured.length > 0 &&
      `It still has ${listOf(unmeasured, 20)}, unmeasured, which an outsider may know too.`,
  ]
    .filter(Boolean)
    .join(' ');
}
