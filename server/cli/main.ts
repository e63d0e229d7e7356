#!/usr/bin/env node
import { inspect } from 'node:util';
import { CommanderError } from 'commander';
import { LineamentError } from '@/engine/base/errors';
import { inDiskTerms } from '@/server/platform/file-errors';
import { EXIT } from './outcome';
import { createProgram } from './program';
import { STANDARD_OUTPUT, warn } from './terminal';

/** Exit code 1 belongs to gates, so even a bug exits with 2. */
function fail(error: unknown): void {
  warn(error instanceof LineamentError ? `lineament: ${error.message}` : inspect(error));
  process.exitCode = EXIT.couldNotRun;
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // `lineament lineage | head` closes the pipe early, which is no failure.
  if (error.code !== 'EPIPE') fail(inDiskTerms(error, STANDARD_OUTPUT));
  process.exit();
});
// A warning or a line of the log that cannot be written changes nothing else.
process.stderr.on('error', () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  // Commander has printed its own message.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.couldNotRun;
  else fail(inDiskTerms(error));
}
