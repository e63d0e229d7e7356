import * as z from 'zod';
import { memoize, uniqueBy } from '@/engine/base/collections';
import { listOf, truncate } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';
import type { Catalog, Column, Label } from '@/engine/catalog/types';
import { merged, nameAsUnit, statementsOf, unitChanges, unitsIn } from '@/engine/catalog/units';
import { compareTypes } from '@/engine/change/compare-types';
import { grammarOf } from '@/engine/change/diff-schema';
import { parseType } from '@/engine/change/sql-type';
import type { Policy } from '@/engine/policy/policy';
import { readersOf } from '@/engine/privacy/readers';
import { createLabelMarks } from './labels';

// The console stores these with a finding, and released data must keep opening: only add optional fields.
export const meaningSchema = z.object({
  statements: z.array(z.object({ currencies: z.array(z.string()), units: z.array(z.string()) })),
  terms: z.array(z.object({ urn: z.string(), name: z.string(), broader: z.array(z.string()) })),
  nativeType: z.string().nullable(),
  type: z.enum(['string', 'number', 'boolean', 'date', 'nested', 'bytes', 'unknown']),
});

/** What a column says about its own values. */
export type Meaning = z.output<typeof meaningSchema>;

export interface MeaningChange {
  kind: 'currency' | 'unit' | 'type' | 'term';
  from: string;
  to: string;
}

export function createMeaningReader(catalog: Catalog, policy: Policy): (column: Column) => Meaning {
  const neutral = new Set(
    [...policy.ml.neutralTerms, ...policy.tiers.flatMap(({ labels }) => labels)].map(squash),
  );
  const isLabelMark = createLabelMarks(policy.ml);
  // A term for a unit is read as one, so that USD and US Dollar are the same.
  const bearsMeaning = memoize((label: Label): boolean => {
    if (label.kind !== 'term' || neutral.has(squash(label.name.replace(/^.*\./s, '')))) return false;
    const { currencies, units } = unitsIn(nameAsUnit(label.name));
    const isPrivacy = readersOf(catalog, policy).labels.meaningOf(label) !== null;
    return currencies.length + units.length === 0 && !isPrivacy && !isLabelMark({ labels: [label] });
  });
  return (column) => ({
    statements: statementsOf(column),
    terms: column.labels
      .filter(bearsMeaning)
      .map(({ urn, name, broader }) => ({ urn, name, broader: [...broader] })),
    nativeType: column.nativeType,
    type: column.type,
  });
}

export function meaningChanges(before: Meaning, after: Meaning, column: Column): MeaningChange[] {
  return [
    ...restatements(before, after),
    ...typeChanges(before, after, grammarOf(column.asset)),
    ...termChanges(before, after),
  ];
}

/** A term that was left as it is must not hide a description that now says otherwise. */
function restatements({ statements: before }: Meaning, { statements: after }: Meaning): MeaningChange[] {
  const whole = unitChanges(merged(before), merged(after));
  const apart = before.flatMap((statement, at) => unitChanges(statement, after[at] ?? statement));
  return uniqueBy([...whole, ...apart], ({ kind }) => kind);
}

/** More room for the same kind of value is no change. Whole numbers that gain a fraction are, and so are days that gain a time. */
function typeChanges(before: Meaning, after: Meaning, grammar: string): MeaningChange[] {
  const kindOf = ({ nativeType }: Meaning): string | undefined => {
    const type = nativeType ? parseType(nativeType, grammar) : null;
    if (type?.family === 'exact') return type.scale === 0 ? 'whole' : 'fractional';
    return type?.family === 'float' ? 'fractional' : type?.family;
  };
  const change = compareTypes(before, after, grammar);
  const hasChanged = 'harm' in change || (change.verdict === 'widens' && kindOf(before) !== kindOf(after));
  const nameOf = ({ nativeType, type }: Meaning): string => truncate(nativeType ?? type, 60);
  return hasChanged ? [{ kind: 'type', from: nameOf(before), to: nameOf(after) }] : [];
}

/** Only a term that takes another's place counts. One that is added, dropped, renamed or made more exact does not. */
function termChanges(before: Meaning, after: Meaning): MeaningChange[] {
  type Terms = Meaning['terms'];
  const lackedBy = (terms: Terms, others: Terms): string[] =>
    terms
      .filter(({ urn, name, broader }) =>
        others.every(
          (other) =>
            other.urn !== urn &&
            squash(other.name) !== squash(name) &&
            !other.broader.includes(name) &&
            !broader.includes(other.name),
        ),
      )
      .map(({ name }) => name);
  const [lost, gained] = [lackedBy(before.terms, after.terms), lackedBy(after.terms, before.terms)];
  return lost.length > 0 && gained.length > 0
    ? [{ kind: 'term', from: listOf(lost), to: listOf(gained) }]
    : [];
}
