import { type Command, Option } from 'commander';
import { VERDICTS } from '@/engine/risk/verdict';
import { ADAPTERS } from '@/server/warehouse/adapters';
import { collect, format, from, policy, wholeFrom } from './options';
import { deliver } from './outcome';

export function addProveCommand(program: Command): void {
  const addresses = ADAPTERS.map(({ example }) => example.replace(/\/\/.*/, '//…'));
  program
    .command('prove')
    .description('measure how easily the people in a warehouse table can be singled out, using only counts')
    .addOption(from())
    .option(
      '--asset <urn-or-name>',
      'the table (default: each one that combines quasi-identifiers from several sources)',
    )
    .option(
      '--columns <a,b>',
      "the quasi-identifiers (default: those in the table's finding); repeatable",
      collect,
    )
    .option('--person <column>', "the person's ID, if one person can have several rows")
    .option(
      '--sensitive <column>',
      'the column to protect; every group needs several values of it (l-diversity)',
    )
    .option('--table <name>', "the table's name in the warehouse, if it differs from the catalog's")
    .addOption(
      new Option('--warehouse <address>', `${addresses.join(', ')} or demo`).env('LINEAMENT_WAREHOUSE'),
    )
    .option('--dry-run', 'print the query and, on BigQuery, the bytes that it would read; count nothing')
    .option('--counts <file>', "the query's result, if you ran it yourself")
    .option(
      '--k <size>',
      "the k in k-anonymity: the smallest safe group (default: the policy's, 5)",
      wholeFrom(2),
    )
    .option('--fix', 'compare ways to make the table k-anonymous')
    .option('--choose <number>', 'which of those fixes to write (default: the first)', wholeFrom(1))
    .option('--out <folder>', 'write the dbt files of that fix here; implies --fix')
    .option('--keep <a,b>', 'other columns to put in the dbt model; repeatable', collect)
    .option('--confirm <a,b>', 'columns to keep even though they can identify people; repeatable', collect)
    .addOption(new Option('--fail-on <verdict>', 'exit 1 on a verdict at or above this').choices(VERDICTS))
    .addOption(policy())
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/prove')).runProve(options)));
}
