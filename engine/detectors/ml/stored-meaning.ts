import * as z from 'zod';
import { memoize } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import type { Catalog, Column, Label } from '@/engine/catalog/types';
import { nameAsUnit, unitsIn, unitsSchema } from '@/engine/catalog/units';
import { meaningOf } from '@/engine/change/meaning';
import type { Policy } from '@/engine/policy/policy';
import { readersOf } from '@/engine/privacy/readers';
import { createLabelMarks } from './labels';

/** The parts of a column's meaning that matter to a model, and that a finding remembers. */
export const meaningSchema = z.object({
  statements: z.array(unitsSchema),
  terms: z.array(z.object({ urn: z.string(), name: z.string(), broader: z.array(z.string()) })),
  nativeType: z.string().nullable(),
  type: z.enum(['string', 'number', 'boolean', 'date', 'nested', 'bytes', 'unknown']),
});

type StoredMeaning = z.output<typeof meaningSchema>;

export function createMeaningReader(catalog: Catalog, policy: Policy): (column: Column) => StoredMeaning {
  const neutral = new Set(
    [...policy.ml.neutralTerms, ...policy.tiers.flatMap(({ labels }) => labels)].map(squash),
  );
  const isLabelMark = createLabelMarks(policy.ml);
  // A term for a unit is read as one, so that USD and US Dollar are the same.
  const bearsMeaning = memoize((label: Label): boolean => {
    if (neutral.has(squash(label.name.replace(/^.*\./s, '')))) return false;
    const { currencies, units } = unitsIn(nameAsUnit(label.name));
    const isPrivacy = readersOf(catalog, policy).labels.meaningOf(label) !== null;
    return currencies.length + units.length === 0 && !isPrivacy && !isLabelMark({ labels: [label] });
  });
  return (column) => {
    const meaning = meaningOf(column);
    return meaningSchema.parse({ ...meaning, terms: meaning.terms.filter(bearsMeaning) });
  };
}
