import { type Command, Option } from 'commander';
import { format, policy } from './options';
import { deliver } from './outcome';

export const noWork = (): Option =>
  new Option('--no-work', 'leave scans, writes and notifications to `lineament worker`');

export const newKey = (): Option =>
  new Option(
    '--new-key',
    'start with a new secret key if the old one is lost; stored secrets must be entered again',
  );

export function addOperationsCommands(program: Command): void {
  program
    .command('worker')
    .description('run the scans, writes and notifications queued in the Postgres at DATABASE_URL')
    .addOption(policy())
    .addOption(newKey())
    .action(async (options) => (await import('./commands/worker')).runWorker(options));

  program
    .command('backup')
    .description("write all of the console's data to one file")
    .argument('<file>', 'where to write it')
    .option('--with-key', 'include the secret key; anyone who has the file can then read the stored tokens')
    .option('--replace', 'overwrite the file if it exists')
    .addOption(format())
    .action(async (file, options) =>
      deliver(await (await import('./commands/backup')).runBackup(file, options)),
    );

  program
    .command('restore')
    .description('restore a backup into the data folder, or into an empty Postgres at DATABASE_URL')
    .argument('<file>', 'a file from `lineament backup`')
    .option('--replace', 'if the data folder already has a database, move it aside')
    .addOption(format())
    .action(async (file, options) =>
      deliver(await (await import('./commands/backup')).runRestore(file, options)),
    );
}
