import { writeOut } from './terminal';

export const EXIT = { ok: 0, gateFailed: 1, couldNotRun: 2, cannotTell: 3 } as const;

export const EXIT_OF_VERDICT = { safe: EXIT.ok, breaking: EXIT.gateFailed, 'cannot-tell': EXIT.cannotTell };

export interface Outcome {
  output: Iterable<string>;
  exitCode: (typeof EXIT)[keyof typeof EXIT];
}

export function deliver({ output, exitCode }: Outcome): Promise<void> {
  // Set first, so that a gate still fails when its reader closes the pipe early.
  process.exitCode = exitCode;
  return writeOut(output);
}
