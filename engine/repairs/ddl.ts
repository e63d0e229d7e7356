import type { Asset } from '@/engine/catalog/types';
import { isBackticked, quoted } from '@/engine/sql/quoting';
import { oneLine } from './untrusted';

/** Names and types as one dialect writes them. Null stands for what cannot be written safely. */
export interface Ddl {
  name(identifier: string): string | null;
  table(asset: Asset, suffix?: string): string | null;
  type(nativeType: string | null): string | null;
  addColumn(table: string, column: string, type: string): string;
  /** Null where the dialect cannot do it in place. */
  retype(table: string, column: string, type: string): string | null;
  createView: string;
}

/** DataHub may put a platform instance in front of a name, so only as many parts are kept as the dialect has. */
const NAME_PARTS: [RegExp, number][] = [
  [/^sqlite$/, 1],
  [/^(postgresql|redshift|mysql|hive|clickhouse|oracle|teradata|tsql|athena)$/, 2],
];

const TYPE =
  /^[a-z]\w*( (precision|varying|unsigned))?(\((\d+(, ?\d+)?|max)\))?( with(out)? (local )?time zone| unsigned)?(\[\])?$/i;

export function ddlOf(grammar: string): Ddl {
  const name = (identifier: string): string | null => {
    // Braces are Jinja to dbt, and older engines have no escape for a backtick.
    const isRisky = identifier.includes('{') || (isBackticked(grammar) && identifier.includes('`'));
    return isRisky || oneLine(identifier) !== identifier ? null : quoted(identifier, grammar);
  };
  return {
    name,
    table({ qualifiedName }, suffix = '') {
      const most = NAME_PARTS.find(([pattern]) => pattern.test(grammar))?.[1] ?? 3;
      const isUpper = qualifiedName === qualifiedName.toUpperCase();
      const parts = `${qualifiedName}${isUpper ? suffix.toUpperCase() : suffix}`
        .split('.')
        .slice(-most)
        .map(name);
      return parts.includes(null) ? null : parts.join('.');
    },
    type(nativeType) {
      // SQLAlchemy's connectors store `VARCHAR(length=10)` and `INTEGER()`.
      const type = nativeType?.replace(/\b(length|precision|scale)=/g, '').replace(/\(\)$/, '');
      return type && TYPE.test(type) ? type : null;
    },
    addColumn(table, column, type) {
      if (/^(spark|databricks|hive|athena)$/.test(grammar))
        return `ALTER TABLE ${table} ADD COLUMNS (${column} ${type})`;
      return `ALTER TABLE ${table} ADD ${/^(tsql|oracle|teradata)$/.test(grammar) ? '' : 'COLUMN '}${column} ${type}`;
    },
    retype(table, column, type) {
      const clause = retypeClause(grammar, column, type);
      return clause && `ALTER TABLE ${table} ${clause}`;
    },
    createView: grammar === 'tsql' ? 'CREATE OR ALTER VIEW' : 'CREATE VIEW',
  };
}

function retypeClause(grammar: string, column: string, type: string): string | null {
  switch (grammar) {
    case 'postgresql':
    case 'duckdb':
      return `ALTER COLUMN ${column} TYPE ${type} USING CAST(${column} AS ${type})`;
    case 'snowflake':
    case 'bigquery':
    case 'trino':
      return `ALTER COLUMN ${column} SET DATA TYPE ${type}`;
    case 'redshift':
      return `ALTER COLUMN ${column} TYPE ${type}`;
    case 'mysql':
    case 'clickhouse':
      return `MODIFY COLUMN ${column} ${type}`;
    case 'oracle':
      return `MODIFY ${column} ${type}`;
    case 'tsql':
      return `ALTER COLUMN ${column} ${type}`;
    default:
      return null;
  }
}
