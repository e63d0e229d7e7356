import { NONE } from '@/engine/base/collections';
import type { Item, Join, Name } from '../syntax';
import { apply, type Term } from '../term';
import { evaluate } from './evaluate';
import { computed, findAnyCase, type OutputColumn } from './relation';
import type { Scope } from './scope';
import { structOf } from './struct-fields';

/** ClickHouse's ARRAY JOIN. An element goes by its alias, or else takes the place of its array. */
export function bindArrayJoin(items: readonly Item[], side: Join['side'], scope: Scope): void {
  const { analysis } = scope;
  const elements: Term[] = [];
  const nameElement = (name: Name, element: Term): void => {
    const relation = { columns: NONE, opaques: NONE, filters: NONE };
    scope.bindings.push({ name: [analysis.keyOf(name)], relation, element });
  };

  for (const { expr, alias } of items) {
    const parts = expr.kind === 'reference' ? expr.parts : NONE;
    const [name] = parts.slice(-1);
    const nested = name ? nestedColumnsOf(name, scope) : NONE;
    if (nested.length > 0 && parts[0]) analysis.explained.add(parts[0]);
    const fields = nested.map((column) => ({
      ...column,
      name: column.name?.replace(/^[^.]*\./, '') ?? null,
    }));
    const array = nested.length > 0 ? structOf(fields) : evaluate(expr, scope, 'hidden').term;
    const element = apply('unnest', [array]);
    elements.push(element);
    analysis.usePassively('JOIN', element);
    const own = name && findAnyCase(scope.columns, analysis.keyOf(name));
    if (alias) nameElement(alias, element);
    else replaceWithElements(own ? [own] : nested, scope);
  }
  scope.noteShape(`${side} join`, elements);
}

/** A Nested column is stored as one array for each field, called `name.field`. */
function nestedColumnsOf(name: Name, { columns, analysis }: Scope): readonly OutputColumn[] {
  const own = analysis.keyOf(name);
  return findAnyCase(columns, own) ? NONE : columns.filter(({ key }) => key?.startsWith(`${own}.`));
}

function replaceWithElements(arrays: readonly OutputColumn[], scope: Scope): void {
  const replace = (column: OutputColumn): OutputColumn =>
    arrays.includes(column)
      ? {
          ...computed(column.name, column.key, apply('unnest', [column.term]), column.filters),
          starred: column.starred,
        }
      : column;
  scope.columns = scope.columns.map(replace);
  for (const binding of scope.bindings)
    binding.relation = { ...binding.relation, columns: binding.relation.columns.map(replace) };
}
