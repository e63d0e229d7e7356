import type { Adapter } from './adapter';
import { bigquery } from './bigquery';
import { databricks } from './databricks';
import { duckdb } from './duckdb';
import { mysql } from './mysql';
import { postgres } from './postgres';
import { snowflake } from './snowflake';
import { trino } from './trino';

export const ADAPTERS: readonly Adapter[] = [duckdb, postgres, mysql, snowflake, bigquery, databricks, trino];

export function adapterFor(grammar: string | null): Adapter | undefined {
  return ADAPTERS.find(({ dialect }) => dialect.grammar === grammar);
}
