import { append } from '@/engine/base/collections';
import { dialectNamed } from '@/engine/sql/dialects';
import { type Call, partsIn, type TableColumn, type Term } from '@/engine/sql/term';
import { classOf } from './type-class';

/** What works alike on a value of any type, and gives a result whose type does not depend on it. */
const TAKES_ANY_TYPE = new Set(['is_null', 'count', '||', 'concat', 'group by', 'partition by']);
/** What hands its arguments on as they are. */
const HANDS_ON = new Set(['distinct', 'union', 'select']);

/** For each column within the terms, the functions and operators that are given it and care about its type. */
export function typedUsesIn(terms: readonly Term[], grammar: string): Map<TableColumn, string[]> {
  const castsToText = ({ name, args: [, type] }: Call): boolean =>
    name === 'cast' && type?.kind === 'literal' && classOf(type.text, grammar) === 'string';
  const uses = new Map<TableColumn, string[]>();
  for (const part of new Set(terms.flatMap((term) => [...partsIn(term)]))) {
    if (part.kind !== 'call' || TAKES_ANY_TYPE.has(part.name) || HANDS_ON.has(part.name) || castsToText(part))
      continue;
    for (const column of part.args.flatMap(columnsHandedOnBy)) append(uses, column, part.name);
  }
  return uses;
}

/** Whether a use gives the same answer once a column's values are spelled as text, since it converts them back. */
export function convertsText(use: string, grammar: string): boolean {
  return (
    use === 'cast' ||
    use === 'try_cast' ||
    (use === '=' && dialectNamed(grammar).types.equatesTextWithAnyType)
  );
}

/** The columns whose values a term has as they are. */
export function columnsHandedOnBy(term: Term): TableColumn[] {
  return [...partsIn(term, ({ name }) => HANDS_ON.has(name))].filter((part) => part.kind === 'column');
}
