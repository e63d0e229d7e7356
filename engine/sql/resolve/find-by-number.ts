import { NONE } from '@/engine/base/collections';
import type { Name } from '../syntax';
import type { Found } from './find-name';
import type { Scope } from './scope';

/** Snowflake's `$2` and DuckDB's `#2`, which move when any column before them goes. */
export function findByNumber(parts: readonly Name[], scope: Scope): Found | undefined {
  const { analysis } = scope;
  const at = parts.length - 1;
  const relation = at > 0 ? scope.findBinding(parts.slice(0, at))?.relation : scope;
  const count = Number(parts[at]?.text.slice(1));
  const column = relation?.opaques.length === 0 ? relation.columns[count - 1] : undefined;
  if (!relation || !column) {
    analysis.blindSpots.add('Lineage cannot be read from a column that is named by its number.');
    return undefined;
  }
  for (const earlier of relation.columns.slice(0, count)) analysis.need(earlier);
  return { column: { ...column, starred: NONE }, at };
}
