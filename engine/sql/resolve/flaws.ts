import { printTerm } from '../print';
import type { Expr, Select } from '../syntax';
import type { Term } from '../term';
import type { Analysis } from './analysis';
import type { OutputColumn, Relation } from './relation';

// What keeps a statement from running though each of its names is found. Only what is certain is noted.

/** A select's columns by the item that gives them. */
export type Listing = [Expr, readonly OutputColumn[]][];

export function noteGroupingFlaws(
  { groupBy }: Select,
  listing: Listing,
  keys: readonly Term[],
  aggregates: readonly OutputColumn[],
  analysis: Analysis,
): void {
  if (groupBy === 'all' || groupBy.length === 0) return;
  const computed = aggregates.map(({ term }) => term);
  if (keys.some((key) => computed.includes(key))) analysis.flaws.add('groups by one of its own aggregates.');
  if (analysis.rules.allowsUngrouped) return;

  // A call may be an aggregate that is not known here, so only plain columns are judged.
  const plain = listing.flatMap(([{ kind }, columns]) =>
    kind === 'reference' || kind === 'star' ? columns : [],
  );
  const others = listing.flatMap(([{ kind }, columns]) => (kind === 'call' ? columns : []));
  const settled = [...keys, ...others.map(({ term }) => term)].map(printTerm);
  for (const { name, term } of plain) {
    const text = printTerm(term);
    if (term.kind !== 'literal' && !settled.some((key) => text === key || text.startsWith(`${key}.`)))
      analysis.flaws.add(`selects ${name} without grouping by it.`);
  }
  analysis.noteStarInto('grouping', plain);
}

export function noteUnionFlaws([first, ...others]: readonly Relation[], analysis: Analysis): void {
  const namesOf = ({ columns }: Relation): string[] => columns.map(({ name }) => name?.toLowerCase() ?? '');
  const isStarred = ({ columns }: Relation): boolean => columns.every(({ starred }) => starred.length > 0);
  if (!first || [first, ...others].some(({ mysteries }) => mysteries.length > 0)) return;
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
