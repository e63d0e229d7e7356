import { wordSet } from '@/engine/util/words';
import type { Name } from './syntax';

export interface Dialect {
  /** The parser's name for it. */
  grammar: string;
  /** How an unquoted name is stored. With `none`, even quoted names ignore case. */
  folding: 'upper' | 'lower' | 'none';
  /** Whether a select item or WHERE may use an alias of the same select. */
  hasLateralAliases: boolean;
}

export const DATE_PARTS = wordSet(
  'year quarter month week isoweek day dayofweek dayofyear hour minute second millisecond microsecond',
);

const FOLDINGS: Record<string, Dialect['folding']> = {
  snowflake: 'upper',
  oracle: 'upper',
  postgresql: 'lower',
};
const WITHOUT_LATERAL_ALIASES = new Set([
  'postgresql',
  'bigquery',
  'trino',
  'presto',
  'athena',
  'mysql',
  'tsql',
  'oracle',
  'hive',
]);

/** By DataHub platform or dbt adapter. */
const GRAMMARS = new Map<string, string>([
  ...[
    'snowflake',
    'bigquery',
    'redshift',
    'databricks',
    'duckdb',
    'trino',
    'presto',
    'athena',
    'spark',
    'hive',
    'mysql',
    'sqlite',
    'oracle',
    'clickhouse',
    'teradata',
  ].map((name): [string, string] => [name, name]),
  ['postgres', 'postgresql'],
  ['mariadb', 'mysql'],
  ['mssql', 'tsql'],
  ['sqlserver', 'tsql'],
  ['glue', 'athena'],
]);

export function speaksSql(platform: string): boolean {
  return GRAMMARS.has(platform);
}

export function dialectOf(platform: string | undefined): Dialect {
  const grammar = GRAMMARS.get(platform ?? '') ?? 'generic';
  return {
    grammar,
    folding: FOLDINGS[grammar] ?? 'none',
    hasLateralAliases: !WITHOUT_LATERAL_ALIASES.has(grammar),
  };
}

/** Two names are the same exactly when their keys are. */
export function keyOf({ text, isQuoted }: Name, { folding }: Dialect): string {
  if (folding === 'none') return text.toLowerCase();
  if (isQuoted) return text;
  return folding === 'upper' ? text.toUpperCase() : text.toLowerCase();
}
