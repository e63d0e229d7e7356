import { type Command, Option } from 'commander';
import { PROVIDER_NAMES } from '@/engine/assistant/model-settings';
import { withChangeOptions } from './change-options';
import { collect, format, from, now, policy, wholeFrom } from './options';
import { deliver } from './outcome';

export function addAssistantCommands(program: Command): void {
  const explain = withChangeOptions(
    program.command('explain').description('have a model write up a finding, or a proposed change'),
  );
  const changeFlags = explain.options.map((option) => option.makeOptionMandatory(false).attributeName());
  withModel(withScan(explain.addOption(from())))
    .addOption(
      new Option('--finding <id>', 'the finding, by its id or the start of it').conflicts(changeFlags),
    )
    .action(async (options) => deliver(await (await import('./commands/explain')).runExplain(options)));

  withModel(withScan(program.command('triage').addOption(from())))
    .description('ask a model whether the severity of each finding should be one level higher or lower')
    .option('--finding <id>', 'only this finding; repeatable', collect)
    .option('--limit <count>', 'how many findings to triage, most urgent first', wholeFrom(1), 10)
    .action(async (options) => deliver(await (await import('./commands/triage')).runTriage(options)));

  withModel(program.command('nominate').addOption(from()).addOption(policy()))
    .description('have a model pick a table and columns to measure for re-identification risk')
    .addOption(
      new Option('--warehouse <address>', 'also measure the table in this warehouse, as prove does').env(
        'LINEAMENT_WAREHOUSE',
      ),
    )
    .action(async (options) => deliver(await (await import('./commands/nominate')).runNominate(options)));

  const source = from().makeOptionMandatory(false).env('DATAHUB_GMS_URL');
  withScan(program.command('mcp').addOption(source))
    .description('serve read-only tools to an agent, over standard input and output')
    .action(async (options) => (await import('./commands/mcp')).runMcp(options));

  program
    .command('redteam')
    .description("test the assistant's safeguards against prompt injection, and exit 1 if one fails")
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/redteam')).runRedteam(options)));
}

/** What it takes to find the same findings as `scan`. */
function withScan(command: Command): Command {
  return command
    .option('--baseline <source>', 'an earlier state of the catalog, as for scan; repeatable', collect)
    .addOption(now('the time to scan as of'))
    .addOption(policy());
}

function withModel(command: Command): Command {
  return command
    .addOption(
      new Option('--model <name>', 'the model; its key is in LINEAMENT_MODEL_KEY').env('LINEAMENT_MODEL'),
    )
    .addOption(
      new Option('--provider <name>', 'the kind of API that serves the model (default: openai-compatible)')
        .choices(PROVIDER_NAMES)
        .env('LINEAMENT_MODEL_PROVIDER'),
    )
    .addOption(new Option('--model-url <url>', 'the base URL of that API').env('LINEAMENT_MODEL_URL'))
    .addOption(
      new Option('--model-timeout <seconds>', 'how long to wait for an answer (default: 120)').env(
        'LINEAMENT_MODEL_TIMEOUT',
      ),
    )
    .option('--fresh', 'ask again, even if the answer is cached')
    .addOption(format());
}
