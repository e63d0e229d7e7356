import { partsIn, type TableColumn, type Term } from '@/engine/sql/term';
import { append } from '@/engine/util/collections';

/** What works alike on a value of any type, and gives a result whose type does not depend on it. */
const TAKES_ANY_TYPE = new Set([
  'cast',
  'try_cast',
  'is_null',
  'count',
  '||',
  'concat',
  'group by',
  'partition by',
]);
/** What hands its arguments on as they are. */
const HANDS_ON = new Set(['distinct', 'union', 'select']);

/** For each column within the terms, the functions and operators that are given it and care about its type. */
export function typedUsesIn(terms: readonly Term[]): Map<TableColumn, string[]> {
  const uses = new Map<TableColumn, string[]>();
  for (const part of new Set(terms.flatMap((term) => [...partsIn(term)]))) {
    if (part.kind !== 'call' || TAKES_ANY_TYPE.has(part.name) || HANDS_ON.has(part.name)) continue;
    for (const column of part.args.flatMap(columnsHandedOnBy)) append(uses, column, part.name);
  }
  return uses;
}

/** The columns whose values a term has as they are. */
export function columnsHandedOnBy(term: Term): TableColumn[] {
  return [...partsIn(term, ({ name }) => HANDS_ON.has(name))].filter((part) => part.kind === 'column');
}
