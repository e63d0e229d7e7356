import { InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const from = (): Option =>
  new Option(
    '--from <source>',
    'a DataHub URL (token in DATAHUB_GMS_TOKEN), an export file, a folder of them, or a dbt project or target folder; repeatable',
  )
    .argParser(collect)
    .makeOptionMandatory();

export const policy = (): Option =>
  new Option(
    '--policy <file-or-url>',
    "a policy in YAML or JSON, or a console's URL for one (token in LINEAMENT_TOKEN)",
  );

export const format = (...more: string[]): Option =>
  new Option('--format <format>', 'how to write the result')
    .choices(['text', 'json', ...more])
    .default('text');

export function wholeFrom(least: number): (value: string) => number {
  return (value) => {
    if (/^\d{1,9}$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
  };
}

export const now = (help: string): Option => new Option('--now <iso-time>', help).argParser(parseTime);

function parseTime(value: string): Date {
  const isIso = z
    .union([z.iso.date(), z.iso.datetime({ offset: true, local: true })])
    .safeParse(value).success;
  if (!isIso) throw new InvalidArgumentError('Give an ISO time, such as 2026-01-31T09:00:00Z.');
  // A time with no zone is UTC, so that a run means the same on every machine.
  return new Date(/T[\d:.]+$/.test(value) ? `${value}Z` : value);
}
