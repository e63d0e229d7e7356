import * as z from 'zod';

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
      return `Redefining ${column}`;
    case 'add':
      return `Adding ${column}`;
  }
}
