import { type ToolSet, tool } from 'ai';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { LookedUp, LookupRequest } from '@/engine/assistant/look-up';
import type { Task } from '@/engine/assistant/task';

export type LookUp = (request: LookupRequest) => LookedUp | Promise<LookedUp>;

const id = z.string().describe('The id of an asset or a column in the input');

/** What they answer is added to `task`, so that the model may name it. */
export function ownTools(task: Task, lookUp: LookUp): ToolSet {
  // One at a time, or two calls could give two places the same id.
  const inTurn = pLimit(1);
  const ask = (request: Omit<LookupRequest, 'glossary'>): Promise<object> =>
    inTurn(async () => {
      const { answer, glossary } = await lookUp({ ...request, glossary: task.glossary });
      task.glossary = glossary;
      task.lookedUp = [...(task.lookedUp ?? []), answer];
      return answer;
    });
  return {
    list_columns: tool({
      description: "An asset's columns, with the kind of personal data that each holds.",
      inputSchema: z.object({ id }),
      execute: (input) => ask({ ...input, want: 'columns' }),
    }),
    trace: tool({
      description: 'What an asset or a column is known to come from, or to flow into.',
      inputSchema: z.object({ id, direction: z.enum(['upstream', 'downstream']) }),
      execute: ({ id, direction }) => ask({ id, want: direction }),
    }),
  };
}
