import { compareText, isPresent, unique } from '@/engine/base/collections';
import { listOf, truncate } from '@/engine/base/prose';
import type { Meaning } from '@/engine/catalog/contracts/clause';
import type { Catalog, Column } from '@/engine/catalog/types';
import { unitChanges, unitsOf } from '@/engine/catalog/units';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { printTerm } from '@/engine/sql/print';

const canonical = createCanonicalizer();
const quote = (text: string): string => `“${truncate(text, 160)}”`;

export function meaningOf(column: Column, catalog: Catalog): Meaning {
  return {
    description: column.description?.trim() || null,
    terms: column.labels
      .filter(({ kind }) => kind === 'term')
      .map(({ urn, name }) => ({ urn, name }))
      .sort((a, b) => compareText(a.urn, b.urn)),
    ...unitsOf(column),
    expression: expressionOf(column, catalog),
  };
}

/** The parts that there are to pin, by name. */
export function partsOf({ description, terms, currencies, units, expression }: Meaning): string[] {
  const parts = { unit: currencies.length + units.length, description, terms: terms.length, expression };
  return Object.entries(parts).flatMap(([name, part]) => (part ? [name] : []));
}

/** "unit, description or terms". */
export function anyPartOf(meaning: Meaning): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(partsOf(meaning));
}

function expressionOf(column: Column, catalog: Catalog): Meaning['expression'] {
  const join = (parts: string[]): string => unique(parts).sort().join('; ');
  const terms = (catalog.sqlFacts.get(column.asset) ?? [])
    .flatMap(({ outputs }) => outputs.filter((output) => output.column === column))
    .map(({ term }) => term);
  if (terms.length > 0)
    return { basis: 'sql', text: join(terms.map(printTerm)), form: join(terms.map(canonical)) };
  const stated = catalog
    .edgesInto(column)
    .filter(({ kind }) => kind !== 'indirect')
    .map(({ expression }) => expression)
    .filter(isPresent);
  return stated.length > 0 ? { basis: 'catalog', text: join(stated), form: join(stated.map(bare)) } : null;
}

/** Without quotes, qualifiers, spaces and letter case, which differ between two runs of a connector. */
function bare(expression: string): string {
  return expression
    .toLowerCase()
    .replace(/["`]/g, '')
    .replace(/\b[a-z_][\w$-]*\.(?=[a-z_])/g, '')
    .replace(/\s+/g, '');
}

/** `wording` is a description that says something else, which a person must read to know whether the meaning has changed. */
export interface MeaningChange {
  kind: 'unit' | 'expression' | 'term' | 'wording';
  fault: string;
}

export function meaningChanges(pinned: Meaning, now: Meaning): MeaningChange[] {
  const changes: MeaningChange[] = [];
  const shifts = unitChanges(pinned, now).map(({ from, to }) => `from ${from} to ${to}`);
  if (shifts.length > 0) changes.push({ kind: 'unit', fault: `changed its unit ${listOf(shifts)}` });
  const [was, is] = [pinned.expression, now.expression];
  if (was && is?.basis === was.basis && is.form !== was.form)
    changes.push({ kind: 'expression', fault: `is computed as ${quote(is.text)}, not ${quote(was.text)}` });
  const lost = pinned.terms.filter(({ urn }) => !now.terms.some((term) => term.urn === urn));
  if (lost.length > 0)
    changes.push({ kind: 'term', fault: `lost the term ${listOf(lost.map(({ name }) => name))}` });

  const [said, says] = [pinned.description, now.description];
  if (changes.length > 0 || !said || !says || wording(said) === wording(says)) return changes;
  return [{ kind: 'wording', fault: `is described as ${quote(says)}, not ${quote(said)}` }];
}

/** Whether the catalog still gives everything that was pinned, in a form that can be compared. */
export function isComparable(pinned: Meaning, now: Meaning): boolean {
  const remaining = partsOf(now);
  return (
    partsOf(pinned).every((part) => part === 'terms' || remaining.includes(part)) &&
    (!pinned.expression || pinned.expression.basis === now.expression?.basis)
  );
}

/** Case, spacing, emphasis and the punctuation between words carry no meaning. That within a number does. */
function wording(text: string): string {
  return text
    .toLowerCase()
    .replace(/[.,;:!](?!\d)|[*_`"]/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}
