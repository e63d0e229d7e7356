import { type Command, Option } from 'commander';
import { LineamentError } from '@/engine/base/errors';
import { type ProposedChange, proposedChangeSchema } from '@/engine/change/proposed-change';

export interface ChangeOptions {
  asset: string;
  column: string;
  drop?: boolean;
  rename?: string;
  retype?: string;
  redefine?: string;
  add?: boolean;
}

const FLAGS = {
  drop: ['--drop', 'the column is dropped'],
  rename: ['--rename <name>', 'the column is renamed to this'],
  retype: ['--retype <type>', 'the column changes to this type'],
  redefine: ['--redefine <meaning>', 'the column keeps its name and type, but now means this'],
  add: ['--add', 'the column is new'],
} as const;

/** The flags that name a column and what is to happen to it. */
export function withChangeOptions(command: Command): Command {
  command
    .requiredOption('--asset <urn-or-name>', 'the table that changes')
    .requiredOption('--column <name>', 'the column that changes');
  for (const [kind, [flag, help]] of Object.entries(FLAGS))
    command.addOption(new Option(flag, help).conflicts(Object.keys(FLAGS).filter((other) => other !== kind)));
  return command;
}

export function changeIn(options: ChangeOptions): ProposedChange {
  const kind = (Object.keys(FLAGS) as (keyof typeof FLAGS)[]).find((flag) => options[flag] !== undefined);
  if (!kind)
    throw new LineamentError(
      'bad-input',
      'Say what changes: --drop, --rename, --retype, --redefine or --add.',
    );
  const parsed = proposedChangeSchema.safeParse({ kind, to: options[kind], meaning: options[kind] });
  if (parsed.success) return parsed.data;
  throw new LineamentError('bad-input', `--${kind}: ${parsed.error.issues[0]?.message}`);
}
