import * as z from 'zod';
import type { Column } from '@/engine/catalog/types';
import { merged } from '@/engine/catalog/units';
import { compareTypes } from '@/engine/change/compare-types';
import { grammarOf } from '@/engine/change/diff-schema';
import { meaningOf } from '@/engine/change/meaning';
import { meaningSchema } from './stored-meaning';

const segments = z.array(z.object({ text: z.string(), isMarked: z.boolean() }));

// Stored with a finding, since the console's baseline moves with each scan: only add optional fields.
const previousStateSchema = z.object({
  asset: z.string(),
  name: z.string(),
  meaning: meaningSchema,
  expression: z
    .object({
      /** Of the derivation as it was. The change stands until the column has it again. */
      fingerprint: z.string(),
      /** Equal for columns that changed in the same way. */
      signature: z.string(),
      isOfRows: z.boolean(),
      sentence: z.string(),
      rows: z.array(z.object({ label: z.string(), cells: z.tuple([segments, segments]) })),
    })
    .optional(),
});

export type PreviousState = z.output<typeof previousStateSchema>;

export function recallStates(memory: unknown): PreviousState[] {
  return z.array(previousStateSchema).safeParse(memory).data ?? [];
}

/** Whether the catalog still gives each part of the meaning that is remembered. A currency alone implies a unit. */
export function canBeCompared({ meaning }: PreviousState, column: Column | undefined): boolean {
  if (!column) return false;
  const now = meaningOf(column);
  const [was, is] = [merged(meaning.statements), merged(now.statements)];
  const isKept = (before: readonly unknown[], after: readonly unknown[]): boolean =>
    before.length === 0 || after.length > 0;
  return (
    isKept(was.currencies, is.currencies) &&
    isKept(was.units, [...is.units, ...is.currencies]) &&
    isKept(meaning.terms, now.terms) &&
    compareTypes(meaning, column, grammarOf(column.asset)).verdict !== 'unknown'
  );
}
