import { compareText } from '@/engine/base/collections';
import { listOf, truncate } from '@/engine/base/prose';
import type { PinnedMeaning } from '@/engine/catalog/contracts/clause';
import type { Catalog, Column } from '@/engine/catalog/types';
import { merged } from '@/engine/catalog/units';
import { expressionOf, type Meaning, meaningChanges, meaningOf } from '@/engine/change/meaning';

/** A column's meaning, as a contract records it. */
export function pinOf(column: Column, catalog: Catalog): PinnedMeaning {
  const { description = null, terms, statements } = meaningOf(column);
  return {
    description,
    terms: terms.map(({ urn, name }) => ({ urn, name })).sort((a, b) => compareText(a.urn, b.urn)),
    ...merged(statements),
    expression: expressionOf(column, catalog),
  };
}

/** The parts that there are to pin, by name. */
export function partsOf({ description, terms, currencies, units, expression }: PinnedMeaning): string[] {
  const parts = { unit: currencies.length + units.length, description, terms: terms.length, expression };
  return Object.entries(parts).flatMap(([name, part]) => (part ? [name] : []));
}

/** "unit, description or terms". */
export function anyPartOf(meaning: PinnedMeaning): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(partsOf(meaning));
}

/** Whether the catalog still gives everything that was pinned, in a form that can be compared. */
export function isComparable(pinned: PinnedMeaning, now: PinnedMeaning): boolean {
  const remaining = partsOf(now);
  return (
    partsOf(pinned).every((part) => part === 'terms' || remaining.includes(part)) &&
    (!pinned.expression || pinned.expression.basis === now.expression?.basis)
  );
}

export interface BrokenPin {
  kind: 'unit' | 'expression' | 'term' | 'wording';
  fault: string;
}

export function brokenPins(pinned: PinnedMeaning, now: PinnedMeaning, column: Column): BrokenPin[] {
  const asMeaning = (pin: PinnedMeaning): Meaning => ({ ...pin, statements: [pin] });
  const quote = (text: string): string => `“${truncate(text, 160)}”`;
  const shifts: string[] = [];
  const others: BrokenPin[] = [];
  for (const { kind, from, to } of meaningChanges(asMeaning(pinned), asMeaning(now), column)) {
    if (kind === 'term') others.push({ kind, fault: `lost the term ${from}` });
    else if (kind === 'expression')
      others.push({ kind, fault: `is computed as ${quote(to)}, not ${quote(from)}` });
    else if (kind === 'wording')
      others.push({ kind, fault: `is described as ${quote(to)}, not ${quote(from)}` });
    else shifts.push(`from ${from} to ${to}`);
  }
  return shifts.length > 0
    ? [{ kind: 'unit', fault: `changed its unit ${listOf(shifts)}` }, ...others]
    : others;
}
