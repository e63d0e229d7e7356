import * as z from 'zod';
import { placeOf } from '@/engine/catalog/place';
import type { Column, Edge } from '@/engine/catalog/types';
import { statementsOf, unitsSchema } from '@/engine/catalog/units';
import type { ColumnChange } from '@/engine/change/diff-schema';

const place = z.object({ asset: z.string(), column: z.string().nullable() });

// The console stores these with a finding, and released data must keep opening: only add optional fields.
const previousColumn = z.object({
  asset: z.string(),
  name: z.string(),
  nativeType: z.string().nullable(),
  type: z.enum(['string', 'number', 'boolean', 'date', 'nested', 'bytes', 'unknown']),
  origin: z.enum(['table', 'model', 'sql']),
  renamed: z
    .object({ to: z.string(), clue: z.enum(['spelling', 'source', 'description', 'position']) })
    .nullable(),
  /** Its type after the last change that did harm. Widening it since then is no reason to reopen a finding. */
  harmedTo: z.string().nullable(),
  /** The places that read it, since ingestion may wipe their edges once it is gone. */
  readers: z.array(place),
  /** The units that it stated, if any, since it may come back in others. */
  statements: z.array(unitsSchema).optional(),
  /** It was the new name in a rename that has been undone, so its loss matters only while something reads it. */
  isUndoneRename: z.boolean().optional(),
  /** When DataHub recorded the change, or with `isExact` false the latest that it may have, and from whom. */
  recorded: z.object({ at: z.number(), by: z.string().nullable(), isExact: z.boolean() }).optional(),
});

/** A column as it was before it drifted, which is all that judging it needs of a baseline. */
export type PreviousColumn = z.output<typeof previousColumn>;

export function previousColumnOf(
  change: ColumnChange & { before: Column },
  edges: readonly Edge[],
): PreviousColumn {
  const { asset, name, nativeType, type } = change.before;
  const statements = statementsOf(change.before);
  return {
    asset: asset.urn,
    name,
    nativeType,
    type,
    origin: asset.schemaOrigin ?? 'sql',
    renamed: change.kind === 'renamed' ? { to: change.after.name, clue: change.clue } : null,
    harmedTo: change.kind === 'retyped' ? change.after.nativeType : null,
    readers: edges.map(({ to }) => placeOf(to)),
    ...(statements.some(({ currencies, units }) => currencies.length + units.length > 0) && { statements }),
  };
}

/** Empty for a finding that has no such memory, such as one that an exception forced. */
export function recall(memory: unknown): PreviousColumn[] {
  return z.array(previousColumn).safeParse(memory).data ?? [];
}
