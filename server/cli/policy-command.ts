import { type Command, Option } from 'commander';
import { collect, format, from, policy } from './options';
import { deliver } from './outcome';

export function addPolicyCommand(program: Command): void {
  program
    .command('policy')
    .description('print, validate or edit a policy')
    .addOption(policy())
    .addOption(from().makeOptionMandatory(false))
    .option('--inventory', 'add the platforms found in --from to the inventory of platforms')
    .option('--validate', 'only say whether it is valid')
    .option('--add <key=value>', 'add to a list, as in pii.columnNames="badge number"; repeatable', collect)
    .option('--remove <key=value>', 'remove from a list; repeatable', collect)
    .option('--set <key=value>', 'set a value, written in YAML; repeatable', collect)
    .addOption(
      new Option('--suppress <detector>', 'add an exception that hides a finding').conflicts('force'),
    )
    .option('--force <detector>', 'add an exception that raises a finding')
    .option('--asset <urn-or-name>', "the exception's asset")
    .option('--column <name>', "the exception's column")
    .addOption(
      new Option('--other <urn-or-name>', 'the other table of a pair of duplicates').conflicts('column'),
    )
    .option('--reason <text>', 'why the exception is made')
    .option('--until <date>', 'the last day of the exception')
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/policy')).runPolicy(options)));
}
