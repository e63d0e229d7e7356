import { isRecord } from '@/engine/base/collections';
import { type Fields, fieldsOf, listOf } from './ast';

export function literalText({ literal_type: type, value }: Fields): string {
  if (type === 'number') return String(value);
  const quoted = `'${String(value).replaceAll("'", "''")}'`;
  return /string/.test(String(type)) ? quoted : `${type} ${quoted}`;
}

/** A type with all its parameters: `decimal(10, 2)`, `array(int)`, `struct(a int)`. */
export function typeText(type: unknown): string {
  const { data_type: family, name, timezone, oracle_type: oracle, fields, ...rest } = fieldsOf(type);
  if (oracle) {
    const { oracle_data_type: own, kind, ...sizes } = fieldsOf(oracle);
    return typeText({ ...sizes, data_type: kind ?? own });
  }
  const members = listOf(fields)
    .map(fieldsOf)
    .map((field) => `${field.name ?? ''} ${typeText(field.data_type)}`.trim().toLowerCase());
  const parameters = Object.values(rest).flatMap((value) => {
    if (isRecord(value)) return typeText(value);
    return typeof value === 'number' ? value : [];
  });
  const base = (
    family === 'custom' ? String(name) : String(family).replace(/_with_length|_/g, '')
  ).toLowerCase();
  const all = [...members, ...parameters];
  return `${base}${timezone === true ? 'tz' : ''}${all.length > 0 ? `(${all.join(', ')})` : ''}`;
}

/** `CurrentRow` is "current row". */
export function wordsIn(value: unknown): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value).match(/[A-Z]\w+/g) ?? []).join(' ');
  return text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
}
