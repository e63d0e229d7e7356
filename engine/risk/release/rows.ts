import { LineamentError } from '@/engine/base/errors';
import { renumbered } from '../columns/profile';
import { type Coded, sortRows } from '../count/grouping';
import type { Rows } from '../files/write';
import type { OnProgress } from '../progress';
import type { Table } from '../table/table';
import { releasedPositions } from './columns';
import type { Concern, Release } from './release';

const CELLS_PER_BATCH = 200_000;

export function unconfirmedIn({ concerns }: Release, confirmed: readonly number[]): Concern[] {
  return concerns.filter(({ position }) => !confirmed.includes(position));
}

/** The mitigated file's rows. There are none until each concern has been confirmed. */
export function releasedRows(
  table: Table,
  release: Release,
  confirmed: readonly number[],
  onProgress: OnProgress,
): Rows {
  const [concern] = unconfirmedIn(release, confirmed);
  if (concern)
    throw new LineamentError('refused', `${concern.column} ${concern.reason}. Confirm it, or leave it out.`);
  const { request, selected, rungs, groups, isKept, suppressedRows } = release;
  const { selection, keep } = request;
  const positions = releasedPositions(selection, keep);

  const rewritten = new Map<number, (row: number) => string>();
  for (const [at, { codes, profile }] of selected.quasiIdentifiers.entries()) {
    const { labels = [], recode = [] } = rungs[at] ?? {};
    rewritten.set(profile.position, (row) => labels[recode[codes[row] ?? 0] ?? 0] ?? '');
  }
  const { person } = selected;
  if (person && !keep.includes(person.profile.position)) {
    const numbers = renumber(person, release);
    rewritten.set(person.profile.position, (row) => {
      const code = person.codes[row] ?? 0;
      return code === person.blank ? '' : renumbered(numbers[code] ?? 0);
    });
  }
  const copied = positions.filter((position) => !rewritten.has(position));
  const cellReaders = positions.map((position) => {
    const [rewrite, at] = [rewritten.get(position), copied.indexOf(position)];
    return rewrite ?? ((_row: number, cells: string[] = []): string => cells[at] ?? '');
  });

  async function* batches(): AsyncGenerator<string[][]> {
    const size = Math.ceil(CELLS_PER_BATCH / positions.length);
    for (let start = 0; start < table.rows; start += size) {
      await onProgress({ label: 'Writing the file', fraction: start / table.rows });
      const end = Math.min(table.rows, start + size);
      const originals = await table.cells(copied, start, end);
      const batch: string[][] = [];
      for (let row = start; row < end; row++)
        if (isKept[groups.codes[row] ?? 0])
          batch.push(cellReaders.map((read) => read(row, originals[row - start])));
      yield batch;
    }
  }
  return {
    headers: positions.map((position) => table.profileOf(position).header),
    origins: positions,
    count: table.rows - suppressedRows,
    batches: batches(),
  };
}

/** Group by group, since numbers in the file's order would be the old ones again where it was sorted by them. */
function renumber(person: Coded, { groups, isKept }: Release): Int32Array {
  const numbers = new Int32Array(person.cardinality);
  let last = 0;
  for (const row of sortRows(groups)) {
    const code = person.codes[row] ?? 0;
    if (isKept[groups.codes[row] ?? 0] && code !== person.blank) numbers[code] ||= ++last;
  }
  return numbers;
}
