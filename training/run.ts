import type { Command } from 'commander';
import { LineamentError, messageOf } from '@/engine/base/errors';
import { warn } from '@/server/cli/terminal';
import { assistantIn, type ModelConnection } from '@/server/platform/assistant-environment';

/** With no tools, each answer is one request that is held to the schema. */
export function configuredModel(): ModelConnection | null {
  const { model } = assistantIn(process.env);
  return model && { ...model, usesTools: false };
}

export const NO_MODEL = 'Set LINEAMENT_MODEL and LINEAMENT_MODEL_URL first.';

/** Prints the result as JSON, or says why there is none and exits with 2. */
export async function run<Options extends object>(
  command: Command,
  work: (options: Options) => Promise<object>,
): Promise<void> {
  command.exitOverride(({ exitCode }) => process.exit(exitCode && 2));
  try {
    console.log(JSON.stringify(await work(command.parse().opts() as Options), null, 2));
  } catch (error) {
    const isOfFile = error instanceof Error && 'syscall' in error;
    if (!(error instanceof LineamentError || isOfFile)) throw error;
    warn(messageOf(error));
    process.exitCode = 2;
  }
}
