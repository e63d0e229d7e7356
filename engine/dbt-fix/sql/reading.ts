import { isPresent, uniqueBy } from '@/engine/base/collections';
import { Analysis, type Clause, type SqlEnvironment, type StarUse } from '@/engine/sql/resolve/analysis';
import type { OutputColumn } from '@/engine/sql/resolve/relation';
import { resolveQuery } from '@/engine/sql/resolve/resolve-query';
import { Scope } from '@/engine/sql/resolve/scope';
import { isSameName } from '@/engine/sql/splice';
import type { Expr, From, Query, Span } from '@/engine/sql/syntax';
import type { SqlTable, Term } from '@/engine/sql/term';

/** What a query means, in the detail that an edit needs. */
export interface Reading {
  query: Query;
  outputs: readonly OutputColumn[];
  /** A star over an unknown table adds outputs that cannot be listed. */
  isOpen: boolean;
  /** Each name, with what it stands for, be that a table's column, a CTE's or an alias. */
  uses: { column: OutputColumn; span: Span | undefined }[];
  /** Everything that picks, groups or orders rows. */
  conditions: { clause: Clause; term: Term }[];
  tables: ReadonlySet<SqlTable>;
  blindSpots: ReadonlySet<string>;
}

class Tracer extends Analysis {
  readonly uses: Reading['uses'] = [];
  readonly conditions: Reading['conditions'] = [];

  override need(column: OutputColumn, span?: Span): void {
    this.uses.push({ column, span });
  }

  override use(clause: Clause, term: Term): void {
    this.conditions.push({ clause, term });
  }

  override noteStarInto(into: StarUse['into'], columns: readonly OutputColumn[]): void {
    if (into === 'distinct')
      this.conditions.push(...columns.map(({ term }) => ({ clause: 'DISTINCT' as const, term })));
  }
}

export function readQuery(query: Query, environment: SqlEnvironment): Reading {
  const tracer = new Tracer(environment, []);
  const { columns, opaques } = resolveQuery(query, new Scope(tracer, null));
  const { uses, conditions, tables, blindSpots } = tracer;
  return { query, outputs: columns, isOpen: opaques.length > 0, uses, conditions, tables, blindSpots };
}

/** Where the query names a table's column, directly or through stars. */
export function spansNaming({ uses }: Reading, table: string, name: string): Span[] {
  const naming = uses.filter(({ column }) =>
    column.starred.some((source) => isColumnOf(source, table, name)),
  );
  return uniqueBy(naming.map(({ span }) => span).filter(isPresent), String);
}

export function isColumnOf(term: Term | undefined, table: string, name: string): boolean {
  return term?.kind === 'column' && term.table.name === table && isSameName(term.name, name);
}

type Node = Query | From | Expr;

/** Every node of one kind, at any depth. */
export function nodesIn<Kind extends Node['kind']>(
  query: Query,
  kind: Kind,
): Extract<Node, { kind: Kind }>[] {
  const all = new Set<object>([query]);
  for (const node of all)
    for (const child of Object.values(node)) if (typeof child === 'object' && child !== null) all.add(child);
  return [...all].filter(
    (node): node is Extract<Node, { kind: Kind }> => 'kind' in node && node.kind === kind,
  );
}
