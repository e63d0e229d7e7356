import { Command, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import { SEVERITIES } from '@/engine/findings/severity';
import { version } from '@/package.json';
import { addAssistantCommands } from './assistant-commands';
import { addContractCommand } from './contract-command';
import { addFixCommand } from './fix-command';
import { addMeasureCommands } from './measure-commands';
import { collect, format, from, policy } from './options';
import { deliver } from './outcome';
import { addPolicyCommand } from './policy-command';
import { addProveCommand } from './prove-command';

const DEFAULT_PORT = 4747;

function parseTime(value: string): Date {
  const isIso = z
    .union([z.iso.date(), z.iso.datetime({ offset: true, local: true })])
    .safeParse(value).success;
  if (!isIso) throw new InvalidArgumentError('Give an ISO time, such as 2026-01-31T09:00:00Z.');
  // A time with no zone is UTC, so that a run means the same on every machine.
  return new Date(/T[\d:.]+$/.test(value) ? `${value}Z` : value);
}

function parsePort(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Give a port from 0 to 65535.');
  return Number(value);
}

/** Each command is loaded when it runs, so that a scan does not start the console's libraries. */
export function createProgram(): Command {
  const program = new Command('lineament')
    .description('Finds the faults that exist only between tables, and proves each from column lineage.')
    .version(version)
    .exitOverride();

  program
    .command('scan')
    .description('run the detectors and print the findings')
    .addOption(from())
    .option('--asset <urn-or-name>', 'keep only the findings that involve this asset')
    .option(
      '--baseline <source>',
      'an earlier state of the catalog, to find what is gone; repeatable',
      collect,
    )
    .option('--now <iso-time>', 'the time to scan as of', parseTime)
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

  addMeasureCommands(program);
  addProveCommand(program);
  addFixCommand(program);
  addAssistantCommands(program);
  addContractCommand(program);
  addPolicyCommand(program);

  program
    .command('doctor')
    .description('check an address, its token and its privileges, and measure column lineage')
    .addOption(from().env('DATAHUB_GMS_URL'))
    .addOption(format())
    .action(async (options) => deliver(await (await import('./commands/doctor')).runDoctor(options)));

  program
    .command('serve')
    .description('run the console on 127.0.0.1')
    .addOption(
      new Option('--port <number>', '0 takes any free port')
        .argParser(parsePort)
        .default(DEFAULT_PORT)
        .env('PORT'),
    )
    .addOption(policy())
    .addOption(new Option('--dev').hideHelp())
    .action(async (options) => (await import('./commands/serve')).runServe(options));

  return program;
}
