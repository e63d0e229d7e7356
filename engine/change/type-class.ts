import type { ColumnType } from '@/engine/catalog/types';
import type { Typed } from './compare-types';
import { parseType, type SqlType } from './sql-type';

const CLASSES: Partial<Record<SqlType['family'], ColumnType>> = {
  text: 'string',
  bytes: 'bytes',
  exact: 'number',
  float: 'number',
  boolean: 'boolean',
  date: 'date',
  time: 'date',
  timestamp: 'date',
  array: 'nested',
  struct: 'nested',
  map: 'nested',
};

/** DataHub's coarse class for a native type. */
export function classOf(nativeType: string, grammar: string): ColumnType {
  const family = parseType(nativeType, grammar)?.family;
  return (family && CLASSES[family]) ?? 'unknown';
}

export function typedAs(nativeType: string, grammar: string): Typed {
  return { nativeType, type: classOf(nativeType, grammar) };
}
