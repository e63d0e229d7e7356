import { type Name, type Statement, walkTree } from '../syntax';
import type { Analysis } from './analysis';

/**
 * Holds a resolved statement to account. A name that is not in its tree, or that the resolver never came to,
 * puts in doubt each column of that name in the tables that it reads.
 */
export function accountFor({ query, strays = [] }: Statement, analysis: Analysis): void {
  const unexplained: Name[] = [...strays];
  walkTree(query, (node) => {
    if ('text' in node || analysis.explained.has(node)) return false;
    if (!('kind' in node) || node.kind !== 'reference') return true;
    if (node.parts[0] && !analysis.explained.has(node.parts[0])) unexplained.push(...node.parts);
    return false;
  });

  dropSettledGuesses(analysis);
  for (const { text } of unexplained) {
    const reason = `It names ${text} in a place that was not understood.`;
    const isMeant = (column: string): boolean => column.toLowerCase().split('.').includes(text.toLowerCase());
    for (const table of analysis.tables) {
      if (table.columns === null) analysis.blindSpots.add(reason);
      else for (const name of table.columns.filter(isMeant)) analysis.doubts.push({ table, name, reason });
    }
  }
}

/** Whether a name means a column matters little where the statement surely needs that column elsewhere. */
function dropSettledGuesses(analysis: Analysis): void {
  if (analysis.doubts.length === 0) return;
  const guessed = new Set(analysis.doubts.map(({ guess }) => guess));
  const sure = analysis.references.filter(({ span }) => !guessed.has(span)).map(({ column }) => column);
  analysis.doubts = analysis.doubts.filter(
    ({ table, name, guess }) =>
      !guess || !sure.some((column) => column.table === table && column.name === name),
  );
}
