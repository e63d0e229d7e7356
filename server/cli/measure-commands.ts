import { type Command, InvalidArgumentError, Option } from 'commander';
import { VERDICTS } from '@/engine/measure/verdict';
import { collect, format, policy, wholeFrom } from './options';
import { deliver } from './outcome';

function parseShare(value: string): number {
  if (!/^\d*\.?\d+$/.test(value) || Number(value) > 1)
    throw new InvalidArgumentError('Give a share from 0 to 1, such as 0.04 for 4%.');
  return Number(value);
}

function addTableCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .requiredOption('--csv <file>', 'a CSV or Parquet file')
    .requiredOption(
      '--columns <a,b>',
      'the quasi-identifiers: what an outsider may know; repeatable',
      collect,
    )
    .option('--sensitive <column>', 'what must not be learnt; every group needs several values of it')
    .option('--person <column>', 'which rows belong to one person, so that people are counted')
    .option('--k <size>', "the smallest safe group (default: the policy's, 5)", wholeFrom(2));
}

export function addMeasureCommands(program: Command): void {
  addTableCommand(program, 'measure', 'measure how easily the people in a file can be singled out')
    .addOption(new Option('--fail-on <verdict>', 'exit 1 on a verdict at or above this').choices(VERDICTS))
    .addOption(policy())
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/measure')).runMeasure(options)));

  addTableCommand(program, 'mitigate', 'find the change to a file that reaches k and loses the least')
    .option(
      '--max-suppression <share>',
      "the share of rows that may go (default: the policy's, 0.04)",
      parseShare,
    )
    .option('--hierarchy <column=file>', "a column's levels, in ARX's format; repeatable", collect)
    .option('--pin <column=level>', 'hold a column at a level, where 0 is unchanged; repeatable', collect)
    .option('--out <file>', 'write the mitigated CSV here')
    .option('--keep <a,b>', 'direct identifiers to leave in that file; repeatable', collect)
    .addOption(policy())
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/mitigate')).runMitigate(options)));
}
