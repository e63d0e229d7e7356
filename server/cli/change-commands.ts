import { type Command, Option } from 'commander';
import { SEVERITIES } from '@/engine/base/severity';
import { withChangeOptions } from './change-options';
import { collect, format, from, now, policy } from './options';
import { deliver } from './outcome';

export function addChangeCommands(program: Command): void {
  withChangeOptions(
    program.command('impact').description('say what a change to a column would break').addOption(from()),
  )
    .addOption(now("check the policy's expiry dates as of this time"))
    .addOption(policy())
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/impact')).runImpact(options)));

  program
    .command('check')
    .description('find every change between two dbt builds or two exports, and what it breaks')
    .requiredOption('--base <source>', 'the build or export before the change; repeatable', collect)
    .requiredOption('--head <source>', 'the build or export after the change; repeatable', collect)
    .addOption(
      new Option(
        '--from <source>',
        'a catalog with more downstream assets, such as DataHub; repeatable',
      ).argParser(collect),
    )
    .option('--strict', 'fail on a changed expression or filter, or a rule below --fail-on, too')
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 on a new finding at or above this').choices(SEVERITIES),
    )
    .option('--markdown <file>', "also write the pull request's comment here")
    .option('--sarif <file>', 'also write SARIF here')
    .addOption(now("check the policy's expiry dates as of this time"))
    .addOption(policy())
    .addOption(format('markdown', 'sarif'))
    .action(async (options) => deliver(await (await import('./commands/check')).runCheck(options)));
}
