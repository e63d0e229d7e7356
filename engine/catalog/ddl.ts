import { oneLine } from '@/engine/base/untrusted-text';
import { dialectNamed } from '@/engine/sql/dialects';
import { isBackticked, quoted } from '@/engine/sql/quoting';
import type { Asset } from './types';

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

const TYPE =
  /^[a-z]\w*( (precision|varying|unsigned))?(\((\d+(, ?\d+)?|max)\))?( with(out)? (local )?time zone| unsigned)?(\[\])?$/i;

export function ddlOf(grammar: string): Ddl {
  const { ddlNameParts, addColumn, retype, createView } = dialectNamed(grammar).writing;
  const name = (identifier: string): string | null => {
    // Braces are Jinja to dbt, and older engines have no escape for a backtick.
    const isRisky = identifier.includes('{') || (isBackticked(grammar) && identifier.includes('`'));
    return isRisky || oneLine(identifier) !== identifier ? null : quoted(identifier, grammar);
  };
  return {
    name,
    table({ qualifiedName }, suffix = '') {
      const isUpper = qualifiedName === qualifiedName.toUpperCase();
      const parts = `${qualifiedName}${isUpper ? suffix.toUpperCase() : suffix}`
        .split('.')
        .slice(-ddlNameParts)
        .map(name);
      return parts.includes(null) ? null : parts.join('.');
    },
    type(nativeType) {
      // SQLAlchemy's connectors store `VARCHAR(length=10)` and `INTEGER()`.
      const type = nativeType?.replace(/\b(length|precision|scale)=/g, '').replace(/\(\)$/, '');
      return type && TYPE.test(type) ? type : null;
    },
    addColumn: (table, column, type) => `ALTER TABLE ${table} ${addColumn(column, type)}`,
    retype: (table, column, type) => retype && `ALTER TABLE ${table} ${retype(column, type)}`,
    createView,
  };
}
