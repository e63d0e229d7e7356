import type { ColumnProfile } from './columns/profile';
import { inertCell } from './csv/write';
import { type MitigationRequest, readLadders } from './mitigate';
import type { OnProgress } from './progress';
import { assess } from './search/assess';
import type { Levels } from './search/space';
import { rungsAt } from './search/trade-offs';
import type { Selection } from './selection';
import type { Table } from './table/table';

const ROWS_PER_PIECE = 50_000;

export interface Release extends MitigationRequest {
  levels: Levels;
  /** The positions of the direct identifiers that stay in the file. */
  keep: readonly number[];
}

/** The columns that a released file lacks unless they are kept. One that is generalised or sensitive stays. */
export function identifiersIn(
  profiles: readonly ColumnProfile[],
  { quasiIdentifiers, sensitive, person }: Selection,
): ColumnProfile[] {
  return profiles.filter(
    ({ position, identifier }) =>
      position === person ||
      (identifier !== null && position !== sensitive && !quasiIdentifiers.includes(position)),
  );
}

/** The same selection, by the positions that its columns have in the released file. */
export function selectionInRelease(
  profiles: readonly ColumnProfile[],
  selection: Selection,
  keep: readonly number[],
): Selection {
  const positions = releasedColumns(profiles, selection, keep).map(({ position }) => position);
  const moved = (position: number | undefined): number | undefined =>
    position !== undefined && positions.includes(position) ? positions.indexOf(position) : undefined;
  return {
    quasiIdentifiers: selection.quasiIdentifiers.map((position) => positions.indexOf(position)),
    sensitive: moved(selection.sensitive),
    person: moved(selection.person),
  };
}

/** The mitigated file as CSV, in pieces. The table must hold every column. */
export async function* releaseCsv(
  table: Table,
  release: Release,
  onProgress: OnProgress,
): AsyncGenerator<string> {
  const { selection, levels, keep } = release;
  const { selected, ladders } = await readLadders(table, release, onProgress);
  const rungs = rungsAt(ladders, levels);
  const { groups, isKept } = assess(selected, rungs, release);
  const columns = releasedColumns(table.profiles, selection, keep);

  const readers = columns.map(({ position }): ((start: number, end: number) => Promise<string[]>) => {
    const at = selection.quasiIdentifiers.indexOf(position);
    const [rung, column] = [rungs[at], selected.quasiIdentifiers[at]];
    if (!rung || !column)
      return async (start, end) => (await table.cells(position, start, end)).map(inertCell);
    const labels = rung.labels.map(inertCell);
    return async (start, end) =>
      Array.from(column.codes.subarray(start, end), (code) => labels[rung.recode[code] ?? 0] ?? '');
  });

  yield `${columns.map(({ header }) => inertCell(header)).join(',')}\n`;
  for (let start = 0; start < table.rows; start += ROWS_PER_PIECE) {
    await onProgress({ label: 'Writing the file', fraction: start / table.rows });
    const end = Math.min(table.rows, start + ROWS_PER_PIECE);
    const cells = await Promise.all(readers.map((read) => read(start, end)));
    let piece = '';
    for (let row = start; row < end; row++) {
      if (isKept[groups.codes[row] ?? 0])
        piece += `${cells.map((column) => column[row - start]).join(',')}\n`;
    }
    yield piece;
  }
}

function releasedColumns(
  profiles: readonly ColumnProfile[],
  selection: Selection,
  keep: readonly number[],
): ColumnProfile[] {
  const identifiers = identifiersIn(profiles, selection);
  return profiles.filter((profile) => !identifiers.includes(profile) || keep.includes(profile.position));
}
