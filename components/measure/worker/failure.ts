import { LineamentError } from '@/engine/base/errors';
import { isOutOfMemory } from '@/engine/risk/table/host';
import { NeedsCommandLine } from './limits';

/** An error in a form that crosses between threads, and is safe to show. */
export interface Failure {
  message: string;
  needsCommandLine: boolean;
  /** The worker cannot be trusted with another file. */
  isFatal: boolean;
}

export function failureOf(error: unknown): Failure {
  if (error instanceof LineamentError)
    return { message: error.message, needsCommandLine: error instanceof NeedsCommandLine, isFatal: false };
  // Any other message may quote a cell.
  const message = isOutOfMemory(error)
    ? 'This file needs more memory than a browser tab has.'
    : `The engine stopped unexpectedly (${error instanceof Error ? error.name : 'no cause given'}). Choose the file again.`;
  return { message, needsCommandLine: true, isFatal: true };
}
