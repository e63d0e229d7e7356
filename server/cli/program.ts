import { Command, InvalidArgumentError, Option } from 'commander';
import { SEVERITIES } from '@/engine/base/severity';
import { version } from '@/package.json';
import { addAssistantCommands } from './assistant-commands';
import { addChangeCommands } from './change-commands';
import { addContractCommand } from './contract-command';
import { addFixCommand } from './fix-command';
import { addMeasureCommands } from './measure-commands';
import { addOperationsCommands, newKey, noWork } from './operations-commands';
import { collect, format, from, now, policy } from './options';
import { deliver } from './outcome';
import { addPolicyCommand } from './policy-command';
import { addPrivacyCommands } from './privacy-commands';
import { addProveCommand } from './prove-command';
import { print, warn } from './terminal';

const DEFAULT_HOST = '127.0.0.1';
const DEFAULT_PORT = 4747;

function parsePort(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Give a port from 0 to 65535.');
  return Number(value);
}

/** Each command is loaded when it runs, so that a scan does not start the console's libraries. */
export function createProgram(): Command {
  const program = new Command('lineament')
    .description('Finds data governance problems that span tables, and shows the column lineage behind each.')
    .version(version)
    .configureOutput({ writeOut: print, outputError: (message) => warn(message.trimEnd()) })
    .exitOverride();

  program
    .command('scan')
    .description('run the detectors and print the findings')
    .addOption(from())
    .option('--asset <urn-or-name>', 'keep only the findings that involve this asset')
    .option(
      '--baseline <source>',
      'an earlier state of the catalog, to find what has been removed or changed; repeatable',
      collect,
    )
    .option(
      '--detector <names>',
      'keep only the findings of these detectors, separated by commas; repeatable',
      collect,
    )
    .addOption(now('the time to scan as of'))
    .addOption(new Option('--fail-on <severity>', 'exit 1 on a finding at or above this').choices(SEVERITIES))
    .addOption(policy())
    .addOption(format('markdown', 'csv'))
    .action(async (options) => deliver(await (await import('./commands/scan')).runScan(options)));

  program
    .command('lineage')
    .description('print the resolved lineage')
    .addOption(from())
    .addOption(policy())
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/lineage')).runLineage(options)));

  program
    .command('classify')
    .description('list the columns that hold personal data, each with its class')
    .addOption(from())
    .option('--asset <urn-or-name>', 'only this table')
    .addOption(policy())
    .addOption(format('csv'))
    .action(async (options) => deliver(await (await import('./commands/classify')).runClassify(options)));

  addPrivacyCommands(program);
  addChangeCommands(program);
  addFixCommand(program);
  addContractCommand(program);
  addMeasureCommands(program);
  addProveCommand(program);
  addAssistantCommands(program);
  addPolicyCommand(program);

  program
    .command('doctor')
    .description('check a DataHub address, its token and its privileges, and how much column lineage it has')
    .addOption(from().env('DATAHUB_GMS_URL'))
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/doctor')).runDoctor(options)));

  program
    .command('serve')
    .description('run the console')
    .addOption(
      new Option(
        '--host <address>',
        'the address to listen on; any but a loopback address needs LINEAMENT_PUBLIC_URL',
      )
        .argParser((value) => value.trim() || DEFAULT_HOST)
        .default(DEFAULT_HOST)
        .env('LINEAMENT_HOST'),
    )
    .addOption(
      new Option('--port <number>', '0 takes any free port')
        .argParser(parsePort)
        .default(DEFAULT_PORT)
        .env('PORT'),
    )
    .addOption(policy())
    .addOption(noWork())
    .addOption(newKey())
    .option('--admin-link <email>', 'print a one-time link that makes the person with this email an admin')
    .addOption(new Option('--dev').hideHelp())
    .action(async (options) => (await import('./commands/serve')).runServe(options));
  addOperationsCommands(program);

  return program;
}
