import { isScalar, type YAMLMap } from 'yaml';
import { isSameName, type Splice } from '@/engine/sql/splice';
import { isName, tokenize } from '@/engine/sql/tokens';
import type { FixableChange } from '../plan';
import { renameInExpression } from '../sql/rename-reads';
import type { Speller } from '../sql/spelling';
import { addUnder, childOf, mapsIn, rewriteScalar, spell, textOf } from './nodes';

/**
 * Each entity, dimension and measure that reads the column, with its edit or null. It keeps its own name, so that
 * no metric or saved query has to change.
 */
export function editSemanticModel(
  text: string,
  model: YAMLMap,
  { column, change }: { column: string; change: FixableChange },
  speller: Speller,
): [YAMLMap, Splice | null][] {
  if (change.kind === 'retype') return [];
  const reads = (element: YAMLMap): boolean => {
    const expression = textOf(childOf(element, 'expr'));
    if (expression === undefined) return isSameName(textOf(childOf(element, 'name')) ?? '', column);
    return tokenize(expression, speller.dialect.grammar).some((token) => isName(token, column));
  };
  const rename = (element: YAMLMap, to: string): Splice | null => {
    const expression = childOf(element, 'expr');
    if (!isScalar(expression)) return addUnder(text, element, ['expr'], spell(speller.newName(to), true));
    const isInFlow = Boolean(element.flow);
    return rewriteScalar(
      text,
      expression,
      (sql) => renameInExpression(sql, { column, to, speller }),
      isInFlow,
    );
  };
  return ['entities', 'dimensions', 'measures']
    .flatMap((list) => mapsIn(childOf(model, list)))
    .filter(reads)
    .map((element) => [element, change.kind === 'rename' ? rename(element, change.to) : null]);
}
