import type { Dialect } from '@/engine/sql/dialects';
import { topLevelNames } from '@/engine/sql/resolve/table-relations';
import type { SqlTable } from '@/engine/sql/term';
import type {
  StatementLineage,
  StatementTerms,
  TracedOutput,
  TracedStatement,
} from '@/engine/sql/trace/trace';

/** An output of a statement, with the column that it fills and its place in the select list. */
export interface NamedOutput {
  path: string;
  output: TracedOutput;
  position: number;
}

export function termOf(
  { terms }: Pick<TracedStatement, 'terms'>,
  position: number,
): StatementTerms['outputs'][number] {
  return terms().outputs[position] as StatementTerms['outputs'][number];
}

/** Pairs each output of a statement with the column that it fills in the table, or says why that cannot be done. */
export function nameOutputs(
  statement: StatementLineage,
  table: SqlTable,
  dialect: Dialect,
): NamedOutput[] | { blindSpot: string } {
  const { target, outputs, opaques } = statement;
  const topLevel = topLevelNames(table.columns ?? []);
  if (target?.mode === 'by-position' && target.columns.length === 0)
    return byPosition(statement, table, topLevel, dialect);

  const isClashing =
    new Set(outputs.map(({ name }) => name)).size < new Set(outputs.map(({ key }) => key)).size;
  const isAligned = opaques.length === 0 && topLevel.length === outputs.length;
  const listed = new Set(table.columns);
  return pairWith(outputs, ({ name, key }, at) => {
    const exact = key !== null && (isClashing || listed.has(key)) ? key : name;
    // The warehouse invents a name for a bare expression, so only its position can place it.
    return exact ?? (isAligned ? topLevel[at] : undefined);
  });
}

function byPosition(
  { target, outputs, opaques }: StatementLineage,
  table: SqlTable,
  names: readonly string[],
  dialect: Dialect,
): ReturnType<typeof nameOutputs> {
  const constants = target?.partitions?.map(({ text }) => text.toLowerCase());
  const places = names.filter((name) => !constants?.includes(name.toLowerCase()));
  if (!table.columns || opaques.length > 0)
    return { blindSpot: `It fills ${table.name} by position, and the order of the columns is unknown.` };
  // An identity or a computed column takes no value, and the catalog does not say which it is.
  if (outputs.length < places.length && dialect.scripts.skipsGeneratedColumns) {
    return {
      blindSpot: `It fills ${outputs.length} of the ${places.length} columns of ${table.name}, and does not say which.`,
    };
  }
  return pairWith(outputs, (_, at) => places[at]);
}

function pairWith(
  outputs: readonly TracedOutput[],
  pathOf: (output: TracedOutput, position: number) => string | undefined,
): NamedOutput[] {
  return outputs
    .map((output, position) => ({ path: pathOf(output, position) ?? '', output, position }))
    .filter(({ path }) => path !== '');
}
