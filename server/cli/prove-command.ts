import { type Command, Option } from 'commander';
import { VERDICTS } from '@/engine/risk/verdict';
import { collect, format, from, policy, wholeFrom } from './options';
import { deliver } from './outcome';

export function addProveCommand(program: Command): void {
  program
    .command('prove')
    .description('count how easily the people in a table can be singled out, where its data lives')
    .addOption(from())
    .option('--asset <urn-or-name>', 'the table (default: each one where quasi-identifiers converge)')
    .option('--columns <a,b>', "the quasi-identifiers (default: its finding's); repeatable", collect)
    .option('--person <column>', 'which rows belong to one person, so that people are counted')
    .option('--sensitive <column>', 'what must not be learnt; every group needs several values of it')
    .option('--table <name>', "its name in the warehouse, where that is not the catalog's")
    .addOption(
      new Option('--warehouse <address>', 'duckdb:FILE, postgres://…, snowflake://… or demo').env(
        'LINEAMENT_WAREHOUSE',
      ),
    )
    .option('--counts <file>', "the query's result, where you ran it yourself")
    .option('--k <size>', "the smallest safe group (default: the policy's, 5)", wholeFrom(2))
    .option('--fix', 'compare the ways to reach k')
    .option('--choose <number>', 'which of them to write (default: the first)', wholeFrom(1))
    .option('--out <folder>', 'write its dbt files here; implies --fix')
    .option('--keep <a,b>', 'other columns to put in the dbt model; repeatable', collect)
    .option('--confirm <a,b>', 'kept columns to pass though they point to people; repeatable', collect)
    .addOption(new Option('--fail-on <verdict>', 'exit 1 on a verdict at or above this').choices(VERDICTS))
    .addOption(policy())
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/prove')).runProve(options)));
}
