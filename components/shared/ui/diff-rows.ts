import { diffWordsWithSpace } from 'diff';
import type { Hunk } from '@/engine/dbt-fix/patch';

export interface DiffRow {
  sign: ' ' | '-' | '+';
  /** In the old file for a removed line, and otherwise in the new. */
  number: number;
  /** It follows lines that are not shown. */
  isAfterGap: boolean;
  pieces: { text: string; isChanged: boolean }[];
}

const MAX_COMPARED_LENGTH = 500;

/** The lines of a diff. Where as many are added as removed, the words that differ are marked. */
export function rowsOf(hunks: readonly Hunk[], max: number): DiffRow[] {
  const rows = hunks.flatMap(({ oldStart, newStart, lines }, index) => {
    let [old, fresh] = [oldStart, newStart];
    return lines
      .slice(0, max)
      .filter((line) => !line.startsWith('\\'))
      .map((line, at): DiffRow => {
        const sign = line.charAt(0) as DiffRow['sign'];
        const number = sign === '-' ? old : fresh;
        if (sign !== '+') old++;
        if (sign !== '-') fresh++;
        const pieces = [{ text: line.slice(1).replace(/\r$/, ''), isChanged: false }];
        return { sign, number, isAfterGap: index > 0 && at === 0, pieces };
      });
  });
  const signs = rows.map(({ sign }) => sign).join('');
  for (const { 1: removed = '', 2: added = '', index } of signs.matchAll(/(-+)(\++)/g)) {
    if (removed.length !== added.length) continue;
    for (const [at, row] of rows.slice(index, index + removed.length).entries())
      markWords(row, rows[index + removed.length + at] as DiffRow);
  }
  return rows.slice(0, max);
}

function markWords(removed: DiffRow, added: DiffRow): void {
  const [before = '', after = ''] = [removed, added].map(({ pieces }) => pieces[0]?.text);
  if (before.length > MAX_COMPARED_LENGTH) return;
  const words = diffWordsWithSpace(before, after);
  removed.pieces = words
    .filter((word) => !word.added)
    .map((word) => ({ text: word.value, isChanged: word.removed }));
  added.pieces = words
    .filter((word) => !word.removed)
    .map((word) => ({ text: word.value, isChanged: word.added }));
}
