import { NONE } from '@/engine/base/collections';
import { type Expr, tableNamesIn } from '../syntax';
import { apply, columnsIn, constant, type Term } from '../term';
import { conditionsIn } from './join-rules';
import { resolveQuery } from './resolve-query';
import type { Scope } from './scope';
import { structOf } from './struct-fields';

/** A subquery's value, and under `given` all that decides which rows give the value. */
export function evaluateSubquery({ query, isExists }: Expr & { kind: 'subquery' }, scope: Scope): Term {
  const { analysis } = scope;
  const { columns, opaques, filters, shape = NONE } = resolveQuery(query, scope);
  const [only, ...more] = columns;
  const value = isExists ? [] : [only && more.length === 0 ? only.term : structOf(columns)];
  if (!isExists) analysis.noteStarOver(opaques);
  // Its width is fixed by what it is compared with.
  if (!isExists && !analysis.rules.hasValueTables) {
    for (const column of columns) analysis.need(column);
    analysis.noteStarInto('row', columns);
  }

  const given = [...conditionsIn(filters), ...shape];
  // Nothing else tells `(select count(*) from a)` from `(select count(*) from b)`.
  if ([...value, ...given].every((term) => columnsIn(term).length === 0))
    for (const table of tableNamesIn(query)) given.push(apply('from', [constant(table)]));
  return apply(isExists ? 'exists' : 'select', given.length > 0 ? [...value, apply('given', given)] : value);
}
