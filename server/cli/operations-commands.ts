import { type Command, InvalidArgumentError, Option } from 'commander';
import { format, policy } from './options';
import { deliver } from './outcome';

export const noWork = (): Option =>
  new Option('--no-work', 'leave scans, writes and notifications to `lineament worker`');

export const newKey = (): Option =>
  new Option(
    '--new-key',
    'start with a new secret key if the old one is lost; stored secrets must be entered again',
  );

function parseHash(value: string): string {
  const hash = value.trim().toLowerCase();
  if (/^[0-9a-f]{64}$/.test(hash)) return hash;
  throw new InvalidArgumentError('Give all 64 characters of the hash.');
}

export function addOperationsCommands(program: Command): void {
  program
    .command('worker')
    .description('run the scans, writes and notifications queued in the Postgres at DATABASE_URL')
    .addOption(policy())
    .addOption(newKey())
    .action(async (options) => (await import('./commands/worker')).runWorker(options));

  program
    .command('report')
    .description("report on a period of a catalog, from the console's audit trail")
    .requiredOption('--catalog <id>', 'the id in the address of its pages, after /c/')
    .requiredOption('--since <iso-time>', 'the first day or moment of the period')
    .option('--until <iso-time>', 'its last day, or the first moment after it (default: now)')
    .option('--time-zone <name>', 'where its days begin and end, such as Europe/Berlin', 'UTC')
    .option('--out <file>', 'write to this file, as a workbook must')
    .addOption(format('xlsx'))
    .action(async (options) => deliver(await (await import('./commands/report')).runReport(options)));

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

  program
    .command('verify')
    .description('check that an export of the audit trail has not been altered')
    .argument('<file>', 'a JSON export of a whole trail')
    .option('--hash <hash>', 'a hash that was noted elsewhere; the trail must hold it', parseHash)
    .addOption(format())
    .action(async (file, options) =>
      deliver(await (await import('./commands/verify')).runVerify(file, options)),
    );
}
