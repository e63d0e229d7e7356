import type { OutputColumn } from '@/engine/sql/resolve/relation';
import type { ResolvedStatement } from '@/engine/sql/resolve/resolve-script';
import type { SqlTable } from '@/engine/sql/term';

export type NamedOutput = [path: string, column: OutputColumn];

/** Pairs each output of a statement with the column that it fills in the table. */
export function nameOutputs(statement: ResolvedStatement, table: SqlTable): NamedOutput[] {
  const { target, output, analysis } = statement;
  const isOpen = output.opaques.length > 0;
  const topLevel = analysis.topLevelColumnsOf(table).map(({ name }) => name);
  if (target?.mode === 'by-position' && target.columns.length === 0)
    return byPosition(statement, table, topLevel);

  const isClashing =
    new Set(output.columns.map(({ name }) => name)).size < new Set(output.columns.map(({ key }) => key)).size;
  return output.columns.flatMap((column, at) => {
    const exact =
      column.key !== null && (isClashing || table.columns?.includes(column.key)) ? column.key : column.name;
    // The warehouse invents a name for a bare expression, so only its position can place it.
    return pair(
      exact ?? (!isOpen && topLevel.length === output.columns.length ? topLevel[at] : undefined),
      column,
    );
  });
}

function byPosition(
  { target, output, analysis }: ResolvedStatement,
  table: SqlTable,
  names: (string | null)[],
): NamedOutput[] {
  const constants = target?.partitions?.map(({ text }) => text.toLowerCase());
  const places = names.filter((name) => !constants?.includes(name?.toLowerCase() ?? ''));
  if (!table.columns || output.opaques.length > 0) {
    analysis.blindSpots.add(`It fills ${table.name} by position, and the order of the columns is unknown.`);
    return [];
  }
  // An identity or a computed column takes no value, and the catalog does not say which it is.
  if (output.columns.length < places.length && analysis.environment.dialect.scripts.skipsGeneratedColumns) {
    analysis.blindSpots.add(
      `It fills ${output.columns.length} of the ${places.length} columns of ${table.name}, and does not say which.`,
    );
    return [];
  }
  return output.columns.flatMap((column, at) => pair(places[at], column));
}

function pair(path: string | null | undefined, column: OutputColumn): NamedOutput[] {
  return path ? [[path, column]] : [];
}
