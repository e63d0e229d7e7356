import type { Name } from '../syntax';
import { ATHENA } from './athena';
import { BIGQUERY } from './bigquery';
import { CLICKHOUSE } from './clickhouse';
import { DATABRICKS } from './databricks';
import type { Dialect } from './dialect';
import { DUCKDB } from './duckdb';
import { GENERIC } from './generic';
import { HIVE } from './hive';
import { MYSQL } from './mysql';
import { ORACLE } from './oracle';
import { POSTGRES } from './postgres';
import { PRESTO } from './presto';
import { REDSHIFT } from './redshift';
import { SNOWFLAKE } from './snowflake';
import { SPARK } from './spark';
import { SQLITE } from './sqlite';
import { TERADATA } from './teradata';
import { TRINO } from './trino';
import { TSQL } from './tsql';

export type { Dialect };

const DIALECTS = [
  ATHENA,
  BIGQUERY,
  CLICKHOUSE,
  DATABRICKS,
  DUCKDB,
  HIVE,
  MYSQL,
  ORACLE,
  POSTGRES,
  PRESTO,
  REDSHIFT,
  SNOWFLAKE,
  SPARK,
  SQLITE,
  TERADATA,
  TRINO,
  TSQL,
];
const BY_GRAMMAR = new Map(DIALECTS.map((dialect) => [dialect.grammar, dialect]));
const BY_PLATFORM = new Map(DIALECTS.flatMap((dialect) => dialect.platforms.map((name) => [name, dialect])));

export function speaksSql(platform: string): boolean {
  return BY_PLATFORM.has(platform);
}

/** By DataHub platform or dbt adapter. */
export function dialectOf(platform: string | undefined): Dialect {
  return BY_PLATFORM.get(platform ?? '') ?? GENERIC;
}

export function dialectNamed(grammar: string): Dialect {
  return BY_GRAMMAR.get(grammar) ?? GENERIC;
}

/** Two names are the same exactly when their keys are. */
export function keyOf({ text, isQuoted }: Name, { folding }: Dialect): string {
  if (folding === 'none') return text.toLowerCase();
  if (isQuoted) return text;
  return folding === 'upper' ? text.toUpperCase() : text.toLowerCase();
}
