import { unique } from '@/engine/base/collections';
import { printTerm } from '../print';
import type { Analysis, SqlEnvironment } from '../resolve/analysis';
import type { Doubt } from '../resolve/name-facts';
import type { OutputColumn } from '../resolve/relation';
import { type ResolvedStatement, resolveScript } from '../resolve/resolve-script';
import type { ColumnSource } from '../resolve/table-relations';
import type { Statement, Target } from '../syntax';
import { type Passage, type SqlTable, sourcesOf, type TableColumn, type Term } from '../term';

/** All that a script says. It depends only on the script, and on the answers to its lookups. */
export interface Trace {
  lookups: Lookup[];
  statements: TracedStatement[];
}

/** A name that the resolver asked about, and the table that it was given. */
export interface Lookup {
  name: readonly string[];
  namespace: readonly string[] | undefined;
  table: SqlTable | undefined;
}

/** The parts behind functions are large and seldom needed, so a stored trace unpacks them on demand. */
export interface TracedStatement extends StatementLineage {
  terms(): StatementTerms & ColumnSource;
  names(): StatementNames;
  /** The one thing that a trace cannot hold is what a star over an unknown table would give for any name. */
  resolved(): ResolvedStatement;
  /** The stored trace that it was read from, its place in that, and the tables that the script looked up. */
  stored?: { trace: Uint8Array; position: number; tables: readonly SqlTable[] };
}

/** What a statement's edges and blind spots are made of. */
export interface StatementLineage {
  target: Target | null;
  namespace: readonly string[] | undefined;
  isExport: boolean;
  isIdle: boolean;
  tables: SqlTable[];
  outputs: TracedOutput[];
  /** What it selects a star from, without knowing the columns. */
  opaques: string[];
  /** The columns that pick, group or order its rows. */
  indirect: { column: TableColumn; expression: string }[];
  /** Those that decide its rows by their mere presence. */
  passive: { column: TableColumn; clause: string }[];
  /** Every column that it needs. */
  named: TableColumn[];
  joins: [TableColumn, TableColumn][];
  blindSpots: string[];
  doubts: Omit<Doubt, 'guess'>[];
}

/** How a value is computed, and from what. */
export interface Computation {
  expression: string;
  sources: { column: TableColumn; passage: Passage }[];
}

export interface TracedOutput extends Computation, Pick<OutputColumn, 'name' | 'key' | 'starred'> {}

/** `outputs` are in the order of the statement's. */
export interface StatementTerms extends Pick<Analysis, 'groupings' | 'aggregations' | 'rowSteps'> {
  outputs: readonly Pick<OutputColumn, 'term' | 'filters'>[];
}

export interface StatementNames
  extends Pick<Analysis, 'references' | 'starUses' | 'fieldReads' | 'bareNames' | 'ambiguities' | 'missing'> {
  flaws: string[];
}

export function traceScript(statements: readonly Statement[], { dialect, findTable }: SqlEnvironment): Trace {
  const lookups: Lookup[] = [];
  const resolved = resolveScript(statements, {
    dialect,
    findTable(name, namespace) {
      const table = findTable(name, namespace);
      lookups.push({ name, namespace, table });
      return table;
    },
  });
  return { lookups, statements: resolved.map(traceStatement) };
}

export function computationOf(term: Term): Computation {
  const sources: Computation['sources'] = [];
  sourcesOf(term).forEach((passage, column) => {
    sources.push({ column, passage });
  });
  return { sources, expression: sources.length > 0 ? printTerm(term) : '' };
}

function traceStatement(statement: ResolvedStatement): TracedStatement {
  const { target, namespace, isExport = false, isIdle = false, output, analysis } = statement;
  const { groupings, aggregations, rowSteps } = analysis;
  const { references, starUses, fieldReads, bareNames, ambiguities, missing } = analysis;
  return {
    target,
    namespace,
    isExport,
    isIdle,
    tables: [...analysis.tables],
    outputs: output.columns.map(({ name, key, starred, term }) => {
      const { expression, sources } = computationOf(term);
      return { name, key, starred, expression, sources };
    }),
    opaques: output.opaques.map(({ what }) => what),
    indirect: Array.from(analysis.indirect, ([column, { clause, term }]) => ({
      column,
      expression: `${clause} ${printTerm(term)}`,
    })),
    passive: passiveColumnsOf(analysis),
    named: unique(references.map(({ column }) => column)),
    joins: analysis.joins,
    blindSpots: [...analysis.blindSpots],
    doubts: analysis.doubts,
    terms: () => ({
      ...{ outputs: output.columns, groupings, aggregations, rowSteps },
      columnOf: (table, name) => analysis.columnOf(table, name),
    }),
    names: () => ({
      ...{ references, starUses, fieldReads, bareNames, ambiguities, missing },
      flaws: [...analysis.flaws],
    }),
    resolved: () => statement,
  };
}

/** Each with the first clause that uses it so. */
function passiveColumnsOf({ passiveUses }: Analysis): StatementLineage['passive'] {
  const clauses = new Map<TableColumn, string>();
  for (const { clause, term } of passiveUses)
    for (const column of sourcesOf(term).keys()) if (!clauses.has(column)) clauses.set(column, clause);
  return Array.from(clauses, ([column, clause]) => ({ column, clause }));
}
