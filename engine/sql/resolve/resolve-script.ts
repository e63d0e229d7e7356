import type { Statement } from '../syntax';
import { Analysis, type SqlEnvironment } from './analysis';
import type { Relation } from './relation';
import { renameColumns, resolveQuery } from './resolve-query';
import { Scope } from './scope';

export interface ResolvedStatement {
  target: Statement['target'];
  /** Named by the statement's own column list, where it has one. */
  output: Relation;
  analysis: Analysis;
}

/** Resolves each statement. Temporary tables are traced through, like CTEs. */
export function resolveScript(
  statements: readonly Statement[],
  environment: SqlEnvironment,
): ResolvedStatement[] {
  const temporaries = new Map<string, Relation>();
  const resolved: ResolvedStatement[] = [];
  // What a temporary table's query reads counts towards the next statement that leaves a trace.
  let analysis = new Analysis(environment, temporaries);

  for (const { query, target } of statements) {
    const output = renameColumns(
      resolveQuery(query, new Scope(analysis, null)),
      target?.columns ?? [],
      analysis,
    );
    const name =
      target?.name
        .map(({ text }) => text)
        .join('.')
        .toLowerCase() ?? '';
    if (target?.isTemporary) {
      temporaries.set(name, output);
    } else if (temporaries.has(name)) {
      analysis.blindSpots.add(`The temporary table ${name} is changed after it is made.`);
    } else {
      resolved.push({ target, output, analysis });
      analysis = new Analysis(environment, temporaries);
    }
  }
  return resolved;
}
