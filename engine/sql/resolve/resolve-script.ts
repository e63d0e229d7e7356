import { NONE } from '@/engine/base/collections';
import type { Name, Statement, Target } from '../syntax';
import { constant, sourcesOf, unionOf } from '../term';
import { accountFor } from './account';
import { Analysis, type SqlEnvironment, type Temporary, variableNamed } from './analysis';
import { computed, findAnyCase, type OutputColumn, type Relation } from './relation';
import { renameColumns, resolveQuery } from './resolve-query';
import { Scope } from './scope';

export interface ResolvedStatement {
  target: Target | null;
  /** Named by the statement's own column list, where it has one. */
  output: Relation;
  analysis: Analysis;
  namespace?: readonly string[];
  isExport?: boolean;
  /** Nothing keeps what it yields: it is a condition, or fills a temporary table that nothing reads. */
  isIdle?: boolean;
}

const IDENTITY = constant('identity');
const EMPTY: Relation = { columns: NONE, opaques: NONE, filters: NONE };

/** The statement without what it yields. */
function asIdle({ analysis }: Pick<ResolvedStatement, 'analysis'>): ResolvedStatement {
  return { target: null, output: EMPTY, analysis, isIdle: true };
}

/** Resolves each statement. Temporary tables and variables are traced through, like CTEs. */
export function resolveScript(
  statements: readonly Statement[],
  environment: SqlEnvironment,
): ResolvedStatement[] {
  const temporaries: Temporary[] = [];
  const resolved: ResolvedStatement[] = [];

  for (const statement of statements) {
    const { namespace, isExport } = statement;
    const findTable: SqlEnvironment['findTable'] = (name) => environment.findTable(name, namespace);
    const analysis = new Analysis({ ...environment, findTable }, temporaries);
    const relation = resolveQuery(statement.query, new Scope(analysis, null));
    const output = renameColumns(relation, statement.target?.columns ?? NONE, analysis);
    const target = statement.target && chooseTarget(statement.target, output, analysis);
    for (const name of target?.layout ?? NONE) {
      const column = findAnyCase(output.columns, analysis.keyOf(name));
      if (column) analysis.need(column, name.span);
    }
    if (isExport) for (const { term } of output.columns) analysis.usePassively('SELECT', term);
    accountFor(statement, analysis);
    noteCountedTables(output, analysis);
    const made = target ? temporariesMadeBy(target, output, analysis) : [];
    if (made.length > 0) temporaries.push(...made);
    else
      resolved.push(
        statement.isIdle ? asIdle({ analysis }) : { target, output, analysis, namespace, isExport },
      );
  }

  const read = new Set(temporaries.filter(({ isRead }) => isRead).map(({ analysis }) => analysis));
  const idle = new Set(
    temporaries
      .map(({ analysis }) => analysis)
      .filter((analysis) => !read.has(analysis) && analysis.tables.size + analysis.blindSpots.size > 0),
  );
  return [...[...idle].map((analysis) => asIdle({ analysis })), ...resolved];
}

/** Of the tables that an UPDATE joins, the one that has the column. */
function chooseTarget(target: Target, { columns: [column] }: Relation, analysis: Analysis): Target {
  if (!target.alternatives) return target;
  const columnsOf = (name: Name[]): Relation | undefined => {
    const table = analysis.environment.findTable(name.map(({ text }) => text));
    return table && analysis.relationOf(table);
  };
  const names = [target.name, ...target.alternatives];
  const sure = names.find((name) => findAnyCase(columnsOf(name)?.columns ?? NONE, column?.key ?? ''));
  const [likely = target.name, other] = names.filter((name) => columnsOf(name)?.opaques.length !== 0);
  if (!sure && other) analysis.blindSpots.add(`It sets ${column?.name}, and no schema says of which table.`);
  return { ...target, name: sure ?? likely };
}

/** A table none of whose columns matters still decides how many rows there are. */
function noteCountedTables({ columns }: Relation, analysis: Analysis): void {
  const counted = new Set(analysis.tables);
  for (const { table } of analysis.indirect.keys()) counted.delete(table);
  for (const { column } of analysis.references) if (counted.size > 0) counted.delete(column.table);
  for (const { term } of columns)
    if (counted.size > 0) for (const { table } of sourcesOf(term).keys()) counted.delete(table);
  for (const table of counted) analysis.noteRowStep('from', [constant(table.name)]);
}

function temporariesMadeBy(target: Target, output: Relation, analysis: Analysis): Temporary[] {
  const { mode, isConditional, isTemporary } = target;
  if (mode === 'variables') {
    return output.columns.slice(0, target.columns.length).map((column) => {
      const path = [variableNamed(column.name ?? '')];
      const [earlier] = (isConditional && analysis.readTemporary(path)?.columns) || NONE;
      return {
        path,
        analysis,
        relation: { ...EMPTY, columns: [earlier ? withValue(earlier, column) : column] },
      };
    });
  }
  const path = target.name.map(({ text }) => text);
  const earlier = (mode !== 'defines' || isConditional) && analysis.readTemporary(path);
  if (earlier) return [{ path, analysis, relation: fill(earlier, output, target, analysis) }];
  const emptied = ({ name, key }: OutputColumn): OutputColumn =>
    computed(name, key, target.identities?.some(({ text }) => text === name) ? IDENTITY : constant('null'));
  const columns = target.isEmpty ? output.columns.map(emptied) : output.columns;
  return isTemporary ? [{ path, analysis, relation: { ...output, columns } }] : [];
}

/** A temporary table after a statement has written to it: each column holds its old values and the new. */
function fill(table: Relation, written: Relation, { mode, columns }: Target, analysis: Analysis): Relation {
  analysis.noteStarOver([...table.opaques, ...written.opaques]);
  const isByPosition = mode === 'by-position' && columns.length === 0;
  if (isByPosition) for (const column of written.columns) analysis.need(column);
  // ALTER TABLE may have added some.
  const added = isByPosition
    ? NONE
    : written.columns.filter(({ key }) => !findAnyCase(table.columns, key ?? ''));
  const places = table.columns.filter(({ term }) => term !== IDENTITY);
  const filled = table.columns.map((column) => {
    const value = isByPosition
      ? written.columns[places.indexOf(column)]
      : findAnyCase(written.columns, column.key ?? '');
    return value ? withValue(column, value) : column;
  });
  return { ...table, filters: NONE, columns: [...filled, ...added] };
}

function withValue({ name, key, term }: OutputColumn, added: OutputColumn): OutputColumn {
  const isEmpty = term.kind === 'literal' && term.text === 'null';
  return computed(name, key, isEmpty ? added.term : unionOf([term, added.term]));
}
