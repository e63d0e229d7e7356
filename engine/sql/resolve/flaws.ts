import { once } from '@/engine/base/collections';
import { printTerm } from '../print';
import type { Expr, Select } from '../syntax';
import { columnsIn, partsIn, type TableColumn, type Term } from '../term';
import type { Analysis } from './analysis';
import { hasSureAggregate } from './placement-flaws';
import type { OutputColumn, Relation } from './relation';
import type { Scope } from './scope';

// What keeps a statement from running though each of its names is found. Only what is certain is noted.

/** A select's columns by the item that gives them. */
export type Listing = [Expr, readonly OutputColumn[]][];

/** Any other call may be an aggregate that is not known here. */
const SURE_SCALAR =
  /^([-+*/%<>=|]+|and|or|not|in|between|i?like|is_null|case|cast|coalesce|desc|nulls (first|last))$/;

export interface Grouping {
  listing: Listing;
  keys: readonly Term[];
  aggregates: readonly OutputColumn[];
  /** What HAVING and ORDER BY are given. */
  clauses: readonly Term[];
}

export function noteGroupingFlaws(
  { groupBy, items }: Select,
  { listing, keys, aggregates, clauses }: Grouping,
  scope: Scope,
): void {
  const { analysis } = scope;
  const isTotal = (): boolean => items.some(({ expr }) => hasSureAggregate(expr)) && !scope.isInExpression;
  if (groupBy === 'all' || (groupBy.length === 0 && !isTotal())) return;
  const computed = aggregates.map(({ term }) => term);
  if (keys.some((key) => computed.includes(key))) analysis.flaws.add('groups by one of its own aggregates.');
  if (analysis.rules.allowsUngrouped) return;

  const plain = listing.flatMap(([{ kind }, columns]) =>
    kind === 'reference' || kind === 'star' ? columns : [],
  );
  const others = listing.flatMap(([{ kind }, columns]) => (kind === 'call' ? columns : []));
  const settled = once(() => [...keys, ...others.map(({ term }) => term)].map(printTerm));
  for (const { name, term } of plain.filter(({ term }) => !keys.includes(term))) {
    const text = printTerm(term);
    if (term.kind !== 'literal' && !settled().some((key) => text === key || text.startsWith(`${key}.`)))
      analysis.flaws.add(`selects ${name} without grouping by it.`);
  }
  analysis.noteStarInto('grouping', plain);

  if (scope.isInExpression) return;
  const grouped = keys.flatMap(columnsIn);
  const isGrouped = ({ table, name }: TableColumn): boolean =>
    grouped.some((key) => key.table === table && `${name}.`.startsWith(`${key.name}.`));
  for (const term of [...others.map(({ term }) => term), ...clauses])
    for (const part of partsIn(term, ({ name }) => SURE_SCALAR.test(name)))
      if (part.kind === 'column' && !isGrouped(part))
        analysis.flaws.add(`uses ${part.name} without grouping by it.`);
}

export function noteUnionFlaws([first, ...others]: readonly Relation[], analysis: Analysis): void {
  const namesOf = ({ columns }: Relation): string[] => columns.map(({ name }) => name?.toLowerCase() ?? '');
  const isStarred = ({ columns }: Relation): boolean => columns.every(({ starred }) => starred.length > 0);
  if (!first || [first, ...others].some(({ opaques }) => opaques.length > 0)) return;
  const leading = namesOf(first);
  for (const branch of others) {
    const names = namesOf(branch);
    const at = names.findIndex((name, place) => name !== leading[place]);
    if (names.length !== leading.length)
      analysis.flaws.add('has a UNION whose branches differ in their number of columns.');
    else if (
      at !== -1 &&
      (isStarred(first) || isStarred(branch)) &&
      names.every((name) => leading.includes(name))
    )
      analysis.flaws.add(
        `has a UNION whose star puts ${names[at]} under ${leading[at]}, since the columns are in another order.`,
      );
  }
}
