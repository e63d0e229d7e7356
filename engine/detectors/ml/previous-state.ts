import * as z from 'zod';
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
