import type { Command } from 'commander';
import { withChangeOptions } from './change-options';
import { format, from, now, policy } from './options';
import { deliver } from './outcome';

export function addChangeCommands(program: Command): void {
  withChangeOptions(
    program.command('impact').description('say what a change to a column would break').addOption(from()),
  )
    .addOption(now("the time at which to judge the policy's expiries"))
    .addOption(policy())
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/impact')).runImpact(options)));
}
