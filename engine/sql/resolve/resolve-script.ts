import { NONE } from '@/engine/util/collections';
import type { Statement, Target } from '../syntax';
import { unionOf } from '../term';
import { Analysis, type SqlEnvironment, type Temporary } from './analysis';
import { computed, findAnyCase, type Relation } from './relation';
import { renameColumns, resolveQuery } from './resolve-query';
import { Scope } from './scope';

export interface ResolvedStatement {
  target: Target | null;
  /** Named by the statement's own column list, where it has one. */
  output: Relation;
  analysis: Analysis;
}

/** Resolves each statement. Temporary tables and variables are traced through, like CTEs. */
export function resolveScript(
  statements: readonly Statement[],
  environment: SqlEnvironment,
): ResolvedStatement[] {
  const temporaries: Temporary[] = [];
  const resolved: ResolvedStatement[] = [];

  for (const { query, target } of statements) {
    const analysis = new Analysis(environment, temporaries);
    const relation = resolveQuery(query, new Scope(analysis, null));
    const output = renameColumns(relation, target?.columns ?? [], analysis);
    const path = target?.name.map(({ text }) => text) ?? [];
    const earlier = target && target.mode !== 'defines' && analysis.readTemporary(path);
    if (earlier) temporaries.push({ path, analysis, relation: fill(earlier, output, target, analysis) });
    else if (target?.isTemporary) temporaries.push({ path, analysis, relation: output });
    else resolved.push({ target, output, analysis });
  }

  // A temporary table that nothing reads still fails the script if a column that it names has gone.
  for (const { analysis, isRead } of temporaries)
    if (!isRead) resolved.at(-1)?.analysis.references.push(...analysis.references);
  return resolved;
}

/** A temporary table after a statement has written to it: each column holds its old values and the new. */
function fill(table: Relation, written: Relation, { mode, columns }: Target, analysis: Analysis): Relation {
  analysis.noteStarOver([...table.mysteries, ...written.mysteries]);
  const isByPosition = mode === 'by-position' && columns.length === 0;
  return {
    ...table,
    filters: NONE,
    columns: table.columns.map((column, at) => {
      const added = isByPosition ? written.columns[at] : findAnyCase(written.columns, column.key ?? '');
      if (!added) return column;
      const isEmpty = column.term.kind === 'literal' && column.term.text === 'null';
      return computed(column.name, column.key, isEmpty ? added.term : unionOf([column.term, added.term]));
    }),
  };
}
