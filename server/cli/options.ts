import { InvalidArgumentError, Option } from 'commander';

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const from = (): Option =>
  new Option(
    '--from <source>',
    'a DataHub URL (token in DATAHUB_GMS_TOKEN), an export file, a folder of them, or a dbt project or target folder; repeatable',
  )
    .argParser(collect)
    .makeOptionMandatory();

export const policy = (): Option => new Option('--policy <file>', 'a policy in YAML or JSON');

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
