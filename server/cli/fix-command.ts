import { type Command, Option } from 'commander';
import { withChangeOptions } from './change-options';
import { format, from, policy } from './options';
import { deliver } from './outcome';

export function addFixCommand(program: Command): void {
  const command = program
    .command('fix')
    .description(
      'update a dbt project for a change to a column, and build it; refuses if there are blind spots',
    )
    .addOption(from().makeOptionMandatory(false));
  withChangeOptions(command)
    .option('--project <folder>', 'the dbt project (default: the one in --from, or else this folder)')
    .option('--target <name>', 'the dbt target to build in, whose tables are overwritten')
    .option('--profiles-dir <folder>', 'where profiles.yml is, if dbt would not find it')
    .addOption(
      new Option('--dry-run', 'show the edits, and build nothing').conflicts([
        'target',
        'branch',
        'pullRequest',
      ]),
    )
    .option('--patch <file>', 'write the edits here, for git apply')
    .option('--branch [name]', 'commit a verified fix on a new branch, without checking it out')
    .option('--pull-request', 'push that branch and open a GitHub pull request (token in GITHUB_TOKEN)')
    .option('--decision <file>', 'if the fix is refused, write a Decision document here, for datahub ingest')
    .option('--override <reason>', 'write code despite the blind spots, and record why')
    .addOption(policy())
    .addOption(format())
    .action(async (options) => {
      const { runFix } = await import('./commands/fix');
      await deliver(await runFix({ ...options, from: options.from ?? [options.project ?? '.'] }));
    });
}
