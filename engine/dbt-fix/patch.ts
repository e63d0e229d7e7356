import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from 'diff';
import type { FileEdit } from './plan';

export type Hunk = StructuredPatchHunk;

/** Finding the shortest diff takes the square of this in time, and a seed that loses a column changes on every line. */
const MAX_CHANGED_LINES = 1000;

export function hunksOf({ before, after }: FileEdit): Hunk[] {
  const signed = (sign: string, text: string): { count: number; lines: string[] } => {
    const lines = (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => sign + line.replace(/\n$/, ''));
    const isCut = lines.length > 0 && !text.endsWith('\n');
    return { count: lines.length, lines: isCut ? [...lines, '\\ No newline at end of file'] : lines };
  };
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES };
  const shortest = structuredPatch('', '', before ?? '', after, undefined, undefined, options);
  if (shortest) return shortest.hunks;
  const [old, fresh] = [signed('-', before ?? ''), signed('+', after)];
  return [
    {
      oldStart: 1,
      oldLines: old.count,
      newStart: 1,
      newLines: fresh.count,
      lines: old.lines.concat(fresh.lines),
    },
  ];
}

/** For `git apply` or `patch -p1` in the project's folder. With no `diff --git` line, git takes its paths from there. */
export function patchOf(edits: readonly FileEdit[]): string {
  return edits
    .map((edit) => {
      const names = {
        oldFileName: edit.before === null ? '/dev/null' : `a/${edit.path}`,
        newFileName: `b/${edit.path}`,
      };
      return formatPatch(
        { ...names, oldHeader: undefined, newHeader: undefined, hunks: hunksOf(edit) },
        FILE_HEADERS_ONLY,
      );
    })
    .join('');
}
