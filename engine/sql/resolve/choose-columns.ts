import { NONE } from '@/engine/base/collections';
import type { ColumnPattern, Star } from '../syntax';
import type { Expansion } from './expand-star';
import { findName } from './find-name';
import { starredTablesOf } from './relation';
import type { Scope } from './scope';

const MAX_REPEATS = 4;

/** The columns that COLUMNS() lists, or that a pattern chooses. */
export function chooseColumns({ only, patterns }: Star, all: Expansion, scope: Scope): Expansion {
  const { analysis } = scope;
  if (only) {
    const columns = only.flatMap((name) => {
      const column = findName([name], scope, 'hidden')?.column;
      if (column) analysis.need(column, name.span);
      return column ?? [];
    });
    return { columns, opaques: NONE };
  }
  if (!patterns) return all;

  analysis.noteStarOver(all.opaques);
  let { columns } = all;
  for (const written of patterns) {
    const { source, isExcluded = false } = written;
    const pattern = compilePattern(written);
    if (pattern) columns = columns.filter(({ name }) => pattern.test(name ?? '') !== isExcluded);
    else analysis.blindSpots.add(`Lineage cannot be read from the column pattern ${source}.`);
  }
  // A pattern that matches nothing is an error.
  if (columns.length === 0 && all.opaques.length === 0 && analysis.rules.repeatsOverColumns)
    analysis.missing.push({
      name: patterns[0]?.source ?? '',
      span: undefined,
      tables: starredTablesOf(all.columns),
    });
  if (columns.length === 1 && columns[0]) analysis.need(columns[0]);
  return { columns, opaques: NONE };
}

/** Warehouses match in linear time and JavaScript does not, so a pattern that could take ages is not run. */
export function compilePattern({ source, ignoresCase }: ColumnPattern): RegExp | null {
  if (/\)[*+{]|\\\d/.test(source) || (source.match(/[*+?{]/g) ?? []).length > MAX_REPEATS) return null;
  const plain = source.replace(/^\(\?i\)/, '');
  try {
    return new RegExp(plain, ignoresCase || plain !== source ? 'i' : '');
  } catch {
    return null;
  }
}
