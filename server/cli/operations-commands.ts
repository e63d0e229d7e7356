import { type Command, Option } from 'commander';
import { format, policy } from './options';
import { deliver } from './outcome';

export const noWork = (): Option =>
  new Option('--no-work', 'leave scans, writes and notifications to `lineament worker`');

export const newKey = (): Option =>
  new Option('--new-key', 'the secret key is lost: carry on with this one, and enter stored secrets again');

export function addOperationsCommands(program: Command): void {
  program
    .command('worker')
    .description('take scans, writes and notifications from the Postgres at DATABASE_URL')
    .addOption(policy())
    .addOption(newKey())
    .action(async (options) => (await import('./commands/worker')).runWorker(options));

  program
    .command('backup')
    .description("write all of the console's data to one file")
    .argument('<file>', 'where to write it')
    .option('--with-key', 'put the secret key in it, so that whoever has the file can read the stored tokens')
    .option('--replace', 'overwrite the file if it exists')
    .addOption(format())
    .action(async (file, options) =>
      deliver(await (await import('./commands/backup')).runBackup(file, options)),
    );

  program
    .command('restore')
    .description('fill the data folder, or an empty Postgres at DATABASE_URL, from a backup')
    .argument('<file>', 'a file from `lineament backup`')
    .option('--replace', 'move aside the database that the data folder holds')
    .addOption(format())
    .action(async (file, options) =>
      deliver(await (await import('./commands/backup')).runRestore(file, options)),
    );
}
