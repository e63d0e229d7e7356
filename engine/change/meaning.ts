import { isPresent, unique, uniqueBy } from '@/engine/base/collections';
import { listOf, truncate } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';
import type { PinnedMeaning } from '@/engine/catalog/contracts/clause';
import type { Catalog, Column, Label } from '@/engine/catalog/types';
import { merged, statementsOf, type Units, unitChanges } from '@/engine/catalog/units';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { printTerm } from '@/engine/sql/print';
import { compareTypes } from './compare-types';
import { grammarOf } from './diff-schema';
import { parseType } from './sql-type';

/** What the catalog says about a column's values. A part that was not recorded is not compared. */
export interface Meaning {
  /** The units that its description, its labels and its properties state. */
  statements: Units[];
  /** Without `broader`, no other term can stand in for it. */
  terms: { urn: string; name: string; broader?: readonly string[] }[];
  nativeType?: string | null;
  type?: Column['type'];
  description?: string | null;
  expression?: PinnedMeaning['expression'];
}

export interface MeaningChange {
  /** `wording` is a description that says something else, which only a person can judge. */
  kind: 'currency' | 'unit' | 'type' | 'expression' | 'term' | 'wording';
  from: string;
  /** Empty for a term that nothing has replaced. */
  to: string;
}

export function meaningOf(column: Column): Omit<Meaning, 'terms'> & { terms: Label[] } {
  return {
    statements: statementsOf(column),
    terms: column.labels.filter(({ kind }) => kind === 'term'),
    nativeType: column.nativeType,
    type: column.type,
    description: column.description?.trim() || null,
  };
}

const canonical = createCanonicalizer();

export function expressionOf(column: Column, catalog: Catalog): PinnedMeaning['expression'] {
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

export function meaningChanges(before: Meaning, after: Meaning, column: Column): MeaningChange[] {
  const changes = [
    ...restatements(before.statements, after.statements),
    ...typeChanges(before, column),
    ...expressionChanges(before, after),
    ...termChanges(before.terms, after.terms),
  ];
  const [from, to] = [before.description, after.description];
  if (changes.length > 0 || !from || !to || wording(from) === wording(to)) return changes;
  return [{ kind: 'wording', from, to }];
}

/** A term that was left as it is must not hide a description that now says otherwise. */
function restatements(before: Units[], after: Units[]): MeaningChange[] {
  const whole = unitChanges(merged(before), merged(after));
  const apart = before.flatMap((statement, at) => unitChanges(statement, after[at] ?? statement));
  return uniqueBy([...whole, ...apart], ({ kind }) => kind);
}

/** More room for the same kind of value is no change. Whole numbers that gain a fraction are, and so are days that gain a time. */
export function typeChanges(
  { nativeType = null, type }: Pick<Meaning, 'nativeType' | 'type'>,
  column: Column,
): MeaningChange[] {
  if (!type) return [];
  const grammar = grammarOf(column.asset);
  const kindOf = (native: string | null): string | undefined => {
    const parsed = native ? parseType(native, grammar) : null;
    if (parsed?.family === 'exact') return parsed.scale === 0 ? 'whole' : 'fractional';
    return parsed?.family === 'float' ? 'fractional' : parsed?.family;
  };
  const change = compareTypes({ nativeType, type }, column, grammar);
  const hasChanged =
    'harm' in change || (change.verdict === 'widens' && kindOf(nativeType) !== kindOf(column.nativeType));
  const [from, to] = [truncate(nativeType ?? type, 60), truncate(column.nativeType ?? column.type, 60)];
  return hasChanged ? [{ kind: 'type', from, to }] : [];
}

function expressionChanges({ expression: was }: Meaning, { expression: is }: Meaning): MeaningChange[] {
  const hasChanged = was && is?.basis === was.basis && is.form !== was.form;
  return hasChanged ? [{ kind: 'expression', from: was.text, to: is.text }] : [];
}

/** A term that is added, renamed or made more exact is no change. */
function termChanges(before: Meaning['terms'], after: Meaning['terms']): MeaningChange[] {
  type Term = Meaning['terms'][number];
  const isAlike = (a: Term, b: Term): boolean =>
    a.urn === b.urn ||
    (a.broader !== undefined &&
      b.broader !== undefined &&
      (squash(a.name) === squash(b.name) || a.broader.includes(b.name) || b.broader.includes(a.name)));
  const lackedBy = (terms: Term[], others: Term[]): string[] =>
    terms.filter((term) => !others.some((other) => isAlike(term, other))).map(({ name }) => name);
  const [lost, gained] = [lackedBy(before, after), lackedBy(after, before)];
  return lost.length > 0 ? [{ kind: 'term', from: listOf(lost), to: listOf(gained) }] : [];
}

/** Case, spacing, emphasis and the punctuation between words carry no meaning. That within a number does. */
function wording(text: string): string {
  return text
    .toLowerCase()
    .replace(/[.,;:!](?!\d)|[*_`"]/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}
