import type { Command } from 'commander';
import { format, from, policy } from './options';
import { deliver } from './outcome';

export function addPrivacyCommands(program: Command): void {
  program
    .command('subject')
    .description("list where one person's data is, with the statements that find and delete it")
    .addOption(from())
    .requiredOption('--asset <urn-or-name>', 'a table of people')
    .requiredOption('--column <name>', 'its column that identifies one of them, such as a key or an email')
    .addOption(policy())
    .addOption(format('access-sql', 'erasure-sql'))
    .action(async (options) => deliver(await (await import('./commands/subject')).runSubject(options)));

  program
    .command('record')
    .description('write the record of processing activities (GDPR Article 30), or Fides datasets')
    .addOption(from())
    .option('--since <file>', 'an earlier record in JSON, to list what has changed')
    .option('--out <file>', 'write to this file, as a workbook must')
    .addOption(policy())
    .addOption(format('markdown', 'xlsx', 'fides'))
    .action(async (options) => deliver(await (await import('./commands/record')).runRecord(options)));
}
