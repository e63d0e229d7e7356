import { uniqueBy } from '@/engine/base/collections';
import { CATEGORIES } from '@/engine/policy/categories';
import { firstRows, takeRows } from '../count/grouping';
import { examineColumns, findIdentifier } from '../examine';
import type { Rung } from '../ladders/ladder';
import { DROPPED, MERGED } from '../ladders/steps';
import { type ColumnsWithLadders, type MitigationRequest, readLadders } from '../mitigate';
import type { OnProgress } from '../progress';
import { type Assessment, assess } from '../search/assess';
import type { Levels } from '../search/space';
import { rungsAt } from '../search/trade-offs';
import type { Table } from '../table/table';
import { releasedPositions } from './columns';
import { givesBack, hiddenIn, quotes } from './gives-back';

export interface ReleaseRequest extends MitigationRequest {
  levels: Levels;
  /** The columns that pass as they are, besides the sensitive one. The person's is otherwise renumbered. */
  keep: readonly number[];
}

/** Why a column may be written only after a second yes. */
export interface Concern {
  position: number;
  column: string;
  /** Follows the column's name. */
  reason: string;
}

/** A mitigated file that has been examined, and not yet written. */
export interface Release
  extends ColumnsWithLadders,
    Pick<Assessment, 'groups' | 'isKept' | 'suppressedRows'> {
  request: ReleaseRequest;
  rungs: Rung[];
  concerns: Concern[];
}

export async function prepareRelease(
  table: Table,
  request: ReleaseRequest,
  onProgress: OnProgress,
): Promise<Release> {
  const { selection, keep, levels } = request;
  const laddered = await readLadders(table, request, onProgress);
  const rungs = rungsAt(laddered.ladders, levels);
  const release = { ...laddered, ...assess(laddered.selected, rungs, request), request, rungs, concerns: [] };

  const unchanged = releasedPositions(selection, keep).filter(
    (position) =>
      !selection.quasiIdentifiers.includes(position) &&
      (position !== selection.person || keep.includes(position)),
  );
  const exposures = await examineColumns(table, unchanged, selection, onProgress);
  const exposureAt = new Map(exposures.map((exposure) => [exposure.position, exposure]));
  const others = unchanged.filter(
    (position) => !exposureAt.get(position)?.isIdentifier && position !== selection.sensitive,
  );
  // A column has one concern, and this is the more telling one.
  const concerns = [
    ...(await undoingColumns(table, release, others, onProgress)),
    ...exposures.map(({ position, column, holds }) => ({ position, column, reason: `holds ${holds}` })),
    ...identifiersInLabels(release),
  ];
  return {
    ...release,
    concerns: uniqueBy(concerns, ({ position }) => position).sort((a, b) => a.position - b.position),
  };
}

/** An address that a whole group shares, such as their manager's, passes k and is still somebody's. */
function identifiersInLabels({ selected, rungs, groups, isKept }: Release): Concern[] {
  const examples = firstRows(groups).filter((_, group) => isKept[group]);
  return selected.quasiIdentifiers.flatMap(({ codes, profile }, at) => {
    const { labels = [], recode = [] } = rungs[at] ?? {};
    const holders = new Int32Array(labels.length);
    for (const row of examples) holders[recode[codes[row] ?? 0] ?? 0] = codes.length;
    const isShown = labels.some((label, code) => holders[code] && ![DROPPED, MERGED, ''].includes(label));
    // One stray address makes a column an identifier, but only those in the labels are written.
    const isStray = profile.identifier === CATEGORIES['user.contact.email'].noun;
    const holds =
      (isShown && !isStray && profile.identifier) || findIdentifier(labels, holders, profile)?.noun;
    return holds ? { position: profile.position, column: profile.name, reason: `holds ${holds}` } : [];
  });
}

async function undoingColumns(
  table: Table,
  { selected, ladders, request }: Release,
  positions: readonly number[],
  onProgress: OnProgress,
): Promise<Concern[]> {
  if (positions.length === 0) return [];
  // A person's own rows agree on nearly everything, which would pass for evidence.
  const rows = selected.person
    ? firstRows(selected.person)
    : Int32Array.from({ length: table.rows }, (_, row) => row);
  const hidden = await Promise.all(
    selected.quasiIdentifiers.flatMap((column, at) => {
      const [ladder, level] = [ladders[at], request.levels[at]];
      return ladder && level ? hiddenIn(column, ladder, level, rows) : [];
    }),
  );
  const concerns: Concern[] = [];
  let done = 0;
  for await (const [{ position, name }, column] of table.eachEncoded(positions)) {
    await onProgress({
      label: 'Comparing the kept columns with the coarser ones',
      fraction: done++ / positions.length,
    });
    const kept = takeRows(column, rows);
    const values = await column.values();
    const undone = hidden.find((coarser) => quotes(kept, values, coarser) || givesBack(kept, coarser));
    if (undone)
      concerns.push({
        position,
        column: name,
        reason: `gives back what was hidden in ${undone.name}`,
      });
  }
  return concerns;
}
