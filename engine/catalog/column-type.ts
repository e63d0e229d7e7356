import type { ColumnType } from './types';

const TYPES = new Map<string | null | undefined, ColumnType>([
  ['StringType', 'string'],
  ['EnumType', 'string'],
  ['NumberType', 'number'],
  ['BooleanType', 'boolean'],
  ['DateType', 'date'],
  ['TimeType', 'date'],
  ['BytesType', 'bytes'],
  ['FixedType', 'bytes'],
  ['RecordType', 'nested'],
  ['MapType', 'nested'],
  ['ArrayType', 'nested'],
]);

/** From the name of DataHub's class of types. */
export function columnTypeOf(typeClass: string | null | undefined): ColumnType {
  return TYPES.get(typeClass) ?? 'unknown';
}
