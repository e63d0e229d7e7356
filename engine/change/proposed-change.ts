import * as z from 'zod';
import { truncate } from '@/engine/base/prose';

const words = (most: number, message: string) => z.string(message).trim().min(1, message).max(most);

// Stored with reviews and fixes, so only add kinds and optional fields.
export const proposedChangeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('drop') }),
  z.object({ kind: z.literal('rename'), to: words(255, 'Give the new name.') }),
  z.object({ kind: z.literal('retype'), to: words(255, 'Give the new type.') }),
  z.object({ kind: z.literal('redefine'), meaning: words(2000, 'Say what it now means.') }),
  z.object({ kind: z.literal('add') }),
]);

/** What is to happen to one column. */
export type ProposedChange = z.output<typeof proposedChangeSchema>;

/** Stands in for a new meaning until it is typed, since what breaks does not depend on it. */
export const UNDESCRIBED = 'not yet described';
export const MAX_QUOTED_LENGTH = 100;

/** "Renaming orders.total to amount", to open a sentence. */
export function describeProposal(column: string, change: ProposedChange): string {
  switch (change.kind) {
    case 'drop':
      return `Dropping ${column}`;
    case 'rename':
      return `Renaming ${column} to ${change.to}`;
    case 'retype':
      return `Retyping ${column} to ${change.to}`;
    case 'redefine':
      return change.meaning === UNDESCRIBED
        ? `Redefining ${column}`
        : `Redefining ${column} as “${truncate(change.meaning, MAX_QUOTED_LENGTH)}”`;
    case 'add':
      return `Adding ${column}`;
  }
}
