import { rowsOf, unquote } from '@/engine/catalog/dbt/seed';
import { isSameName } from '@/engine/sql/splice';
import type { FixableChange } from './plan';

/** Renames or drops a column of a seed, and leaves every other byte as it is. Null if its header lacks the column. */
export function editSeed(csv: string, column: string, change: FixableChange): string | null {
  const start = csv.startsWith('\ufeff') ? 1 : 0;
  for (const delimiter of [',', ';', '\t', '|']) {
    const rows = rowsOf(csv, start, delimiter);
    const header = rows.next().value ?? [];
    const at = header.findIndex((span) => isSameName(unquote(csv.slice(...span)), column));
    const cell = header[at];
    if (!cell) continue;
    if (change.kind === 'retype') return csv;
    if (change.kind === 'rename') {
      const needsQuotes = csv[cell[0]] === '"' || /[",;\t|]/.test(change.to);
      const name = needsQuotes ? `"${change.to.replaceAll('"', '""')}"` : change.to;
      return csv.slice(0, cell[0]) + name + csv.slice(cell[1]);
    }
    if (header.length === 1) return null;

    const kept: string[] = [];
    let from = 0;
    for (const cells of [header, ...rows]) {
      const [previous, doomed, next] = [cells[at - 1], cells[at], cells[at + 1]];
      if (!doomed || cells.length === 1) continue;
      kept.push(csv.slice(from, next || !previous ? doomed[0] : previous[1]));
      from = next ? next[0] : doomed[1];
    }
    return kept.join('') + csv.slice(from);
  }
  return null;
}

/** For the rows of a unit test, which YAML may indent. */
export function renameInHeader(csv: string, column: string, to: string): string | null {
  if (/[",\n]/.test(to)) return null;
  return csv.replace(/\S.*/, (header) =>
    header.replace(/[^,]+/g, (cell) =>
      isSameName(cell.trim(), column) ? cell.replace(cell.trim(), () => to) : cell,
    ),
  );
}
