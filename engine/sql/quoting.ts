const BACKTICKED = /^(bigquery|mysql|spark|databricks|hive|clickhouse)$/;
const UPPER_CASED = /^(snowflake|oracle)$/;

export function isBackticked(grammar: string): boolean {
  return BACKTICKED.test(grammar);
}

/** The name as the warehouse stores it. DataHub and dbt lower the names that some store in upper case. */
export function storedName(name: string, grammar: string): string {
  return UPPER_CASED.test(grammar) && /^[a-z_][a-z0-9_$]*$/.test(name) ? name.toUpperCase() : name;
}

/** Null for a name that cannot be quoted safely. */
export function quoted(name: string, grammar: string): string | null {
  // Whether a backslash escapes depends on the dialect and on its settings.
  const isUnsafe = /[\p{Cc}\p{Cs}\\]/u.test(name) || (grammar === 'bigquery' && name.includes('`'));
  if (name === '' || isUnsafe) return null;
  if (grammar === 'tsql') return `[${name.replaceAll(']', ']]')}]`;
  const mark = isBackticked(grammar) ? '`' : '"';
  return `${mark}${storedName(name, grammar).replaceAll(mark, mark + mark)}${mark}`;
}
