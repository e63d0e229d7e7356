import type * as z from 'zod';
import type { Reading } from './reading';

/** What a tool has to say, before it is cut into pages. */
export interface Reply {
  /** `nothing` means that it looked everywhere that it should. `cannot-tell` means that it found none, and could not. */
  answer: 'found' | 'nothing' | 'cannot-tell';
  summary: string;
  /** On every page. */
  facts?: Record<string, unknown>;
  /** Each is paged by the same cursor. */
  lists: Record<string, readonly object[]>;
}

export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  input: Input;
  /** It gets a reading and nothing else, so it has no way to write. */
  run(reading: Reading, input: z.output<z.ZodObject<Input>>): Reply;
}

export function defineTool<Input extends z.ZodRawShape>(tool: Tool<Input>): Tool {
  return tool as unknown as Tool;
}

export function answerOf(found: readonly unknown[], gaps: readonly unknown[]): Reply['answer'] {
  if (found.length > 0) return 'found';
  return gaps.length > 0 ? 'cannot-tell' : 'nothing';
}

export function unreadRecords({ malformed }: Reading): { reason: string }[] {
  return malformed > 0 ? [{ reason: `The source has records that could not be read: ${malformed}.` }] : [];
}
