import type { Adapter } from './adapter';
import { duckdb } from './duckdb';
import { postgres } from './postgres';
import { snowflake } from './snowflake';

export const ADAPTERS: readonly Adapter[] = [duckdb, postgres, snowflake];
