import { unique } from '@/engine/base/collections';
import type { Name, Span } from '../syntax';
import type { SqlTable, TableColumn } from '../term';
import type { Analysis } from './analysis';
import { findAnyCase, isRepeated, type OutputColumn, type Relation, starredTablesOf } from './relation';
import type { Scope } from './scope';

// What a statement's names would mean if its tables gained or lost a column.

interface Written {
  name: string;
  span: Span | undefined;
}

/** A name that is not pinned to one table, and the tables that would change its meaning by gaining such a column. */
export interface BareName<Table = SqlTable> extends Written {
  /** `ambiguous` makes the statement fail. With `captured` it runs, and takes the new column. */
  rivals: { table: Table; effect: 'ambiguous' | 'captured' }[];
}

/** A name that several columns in one FROM have. */
export interface Ambiguity<Table = SqlTable> extends Written {
  tables: Table[];
}

/** A name that nothing in scope has, with the tables that could have supplied it. */
export interface MissingName<Table = SqlTable> extends Written {
  tables: Table[];
}

/** A struct's field that is named, under its table's top-level column. */
export interface FieldRead<Column = TableColumn> {
  column: Column;
  path: string[];
}

/** A column that the statement may use in a way that was not followed. The table may not have it. */
export interface Doubt {
  table: SqlTable;
  name: string;
  reason: string;
  /** Where a name stands that may or may not mean it. */
  guess?: Span;
}

/** `column` was found among `columns`, after the scopes in `passed` had nothing of its name. */
export function noteRivals(
  name: Name,
  column: OutputColumn,
  columns: readonly OutputColumn[],
  passed: readonly (readonly OutputColumn[])[],
  scope: Scope,
): void {
  const { analysis } = scope;
  const key = analysis.keyOf(name);
  const lacksIt = (table: SqlTable): boolean =>
    table !== column.starred[0]?.table && !findAnyCase(analysis.relationOf(table).columns, key);
  const rivals: BareName['rivals'] = [];
  for (const level of passed)
    for (const table of starredTablesOf(level))
      if (lacksIt(table)) rivals.push({ table, effect: 'captured' });
  for (const table of starredTablesOf(columns)) {
    const effect = lacksIt(table) && clashWith(table, column, scope);
    if (effect) rivals.push({ table, effect });
  }
  if (rivals.length > 0) analysis.bareNames.push({ name: name.text, span: name.span, rivals });
  if (isRepeated(columns, column)) noteAmbiguity(name, column, columns, scope);
}

/** Within one subquery, some dialects rename the second of two columns and do not complain. */
function clashWith(table: SqlTable, column: OutputColumn, scope: Scope): 'ambiguous' | 'captured' | null {
  if (scope.hasNaturalJoin && scope.bindings.length === 2) return 'captured';
  if (!scope.analysis.rules.renamesDuplicates) return 'ambiguous';
  const holders = scope.bindings.filter(({ relation }) => starredTablesOf(relation.columns).includes(table));
  if (holders.some(({ relation }) => !relation.columns.includes(column))) return 'ambiguous';
  const columns = holders[0]?.relation.columns ?? [];
  const last = columns.findLastIndex(({ starred }) => starred.some((source) => source.table === table));
  return last < columns.indexOf(column) ? 'captured' : null;
}

function noteAmbiguity(
  name: Name,
  column: OutputColumn,
  columns: readonly OutputColumn[],
  scope: Scope,
): void {
  const { analysis, bindings, aliases } = scope;
  const twins = columns.filter(({ key }) => key === column.key);
  const isInOneSubquery = bindings.some(({ relation }) =>
    twins.every((twin) => relation.columns.includes(twin)),
  );
  const isSelfJoin = bindings.filter(({ relation }) => relation.columns.includes(column)).length > 1;
  if (isInOneSubquery && !isSelfJoin && analysis.rules.renamesDuplicates) return;
  // Several dialects settle it by the select list, and ClickHouse takes the left table's.
  if (aliases.has(analysis.keyOf(name)) || analysis.rules.aliases === 'everywhere') return;
  analysis.ambiguities.push({ name: name.text, span: name.span, tables: starredTablesOf(twins) });
  for (const { table, name: own } of twins.slice(1).flatMap(({ starred }) => starred))
    analysis.doubts.push({
      table,
      name: own,
      reason: `It names ${name.text}, which several of its tables have.`,
    });
}

/** A NATURAL JOIN would match any of one side's names that the other side gained. */
export function noteNaturalKeys(side: Relation, other: Relation, analysis: Analysis): void {
  const rivals = starredTablesOf(other.columns).map((table) => ({ table, effect: 'captured' as const }));
  for (const { name, key } of side.columns)
    if (name && key && !findAnyCase(other.columns, key))
      analysis.bareNames.push({ name, span: undefined, rivals });
}

/** Records a name that none of the relations has. If only one table could have had it, it is that table's lost column. */
export function noteMissing(
  name: Name,
  relations: readonly Relation[],
  analysis: Analysis,
): OutputColumn | undefined {
  const tables = unique(relations.flatMap(({ columns }) => starredTablesOf(columns)));
  analysis.missing.push({ name: name.text, span: name.span, tables });
  const [table, other] = tables;
  // A table that has it was kept from giving it, as by EXCLUDE.
  if (!table || other || findAnyCase(analysis.relationOf(table).columns, analysis.keyOf(name)))
    return undefined;
  return analysis.columnOf(table, analysis.spell(name));
}
