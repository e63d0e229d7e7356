import { writeOut } from './terminal';

export const EXIT = { ok: 0, gateFailed: 1, couldNotRun: 2, cannotTell: 3 } as const;

export interface Outcome {
  output: Iterable<string>;
  exitCode: (typeof EXIT)[keyof typeof EXIT];
}

export function deliver({ output, exitCode }: Outcome): Promise<void> {
  // Set first, so that a gate still fails when its reader closes the pipe early.
  process.exitCode = exitCode;
  return writeOut(output);
}
