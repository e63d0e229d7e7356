import { type Command, InvalidArgumentError, Option } from 'commander';
import { VERDICTS } from '@/engine/risk/verdict';
import { collect, format, policy, wholeFrom } from './options';
import { deliver } from './outcome';

function parseShare(value: string): number {
  if (!/^\d*\.?\d+$/.test(value) || Number(value) > 1)
    throw new InvalidArgumentError('Give a share from 0 to 1, such as 0.04 for 4%.');
  return Number(value);
}

function parseDelimiter(value: string): string {
  const delimiter = ['tab', '\\t'].includes(value.toLowerCase()) ? '\t' : value;
  if (!/^[^"\r\n]$/.test(delimiter))
    throw new InvalidArgumentError('Give one character, such as ";", or "tab".');
  return delimiter;
}

function addTableCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .requiredOption('--csv <file>', 'a CSV, .csv.gz, .xlsx or Parquet file')
    .option('--sheet <name>', "a workbook's sheet (default: the first with a table on it)")
    .option('--encoding <name>', "a CSV file's encoding, such as windows-1250 (default: detected)")
    .option('--delimiter <character>', 'its separator, or "tab" (default: detected)', parseDelimiter)
    .requiredOption(
      '--columns <a,b>',
      'the quasi-identifiers: what an outsider may know; repeatable',
      collect,
    )
    .option(
      '--sensitive <column>',
      'the column to protect; every group needs several values of it (l-diversity)',
    )
    .option('--person <column>', "the person's ID, if one person can have several rows (default: detected)")
    .option('--no-person', 'count each row as one person, even if an ID repeats')
    .option(
      '--k <size>',
      "the k in k-anonymity: the smallest safe group (default: the policy's, 5)",
      wholeFrom(2),
    );
}

export function addMeasureCommands(program: Command): void {
  addTableCommand(program, 'measure', 'measure how easily the people in a file can be singled out')
    .addOption(new Option('--fail-on <verdict>', 'exit 1 on a verdict at or above this').choices(VERDICTS))
    .addOption(policy())
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/measure')).runMeasure(options)));

  addTableCommand(program, 'mitigate', 'make a file k-anonymous with the least loss of information')
    .option(
      '--max-suppression <share>',
      "the share of rows that may be removed (default: the policy's, 0.04)",
      parseShare,
    )
    .option(
      '--hierarchy <column=file>',
      "a generalisation hierarchy for a column, in ARX's format; repeatable",
      collect,
    )
    .option(
      '--pin <column=level>',
      'fix how far a column is generalised, where 0 is unchanged; repeatable',
      collect,
    )
    .option('--out <file>', 'write the mitigated file here')
    .option('--keep <a,b>', 'other columns to put in that file; repeatable', collect)
    .option('--confirm <a,b>', 'columns to write even though they can identify people; repeatable', collect)
    .addOption(policy())
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/mitigate')).runMitigate(options)));
}
