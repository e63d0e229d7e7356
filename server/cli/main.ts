#!/usr/bin/env node
import { inspect } from 'node:util';
import { CommanderError } from 'commander';
import { LineamentError } from '@/engine/errors';
import { EXIT } from './outcome';
import { createProgram } from './program';
import { warn } from './terminal';

// `lineament lineage | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') warn(`lineament: cannot write the result: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? process.exitCode : EXIT.couldNotRun);
});

try {
  await createProgram().parseAsync();
} catch (error) {
  // Commander has printed its own message. Exit code 1 belongs to gates, so even a bug exits with 2.
  if (error instanceof LineamentError) warn(`lineament: ${error.message}`);
  else if (!(error instanceof CommanderError)) warn(inspect(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.couldNotRun;
}
