import { isRecord } from '@/engine/util/collections';
import type { Name, Span } from '../syntax';

// Access to the AST of @polyglot-sql/sdk, in which a node is `{ <kind>: <fields> }`.

export type Fields = Record<string, unknown>;

export interface Reader {
  /** The parser counts code points. */
  spanOf(start: number, end: number): Span | undefined;
  /** Parses an expression that the parser kept as raw text. */
  reparse(sql: string): unknown;
  /** The WINDOW clause of the select being read. */
  windows: ReadonlyMap<string, Fields>;
}

export function open(node: unknown): [kind: string, fields: Fields] {
  if (!isRecord(node)) return ['', {}];
  for (const kind in node) return [kind, fieldsOf(node[kind])];
  return ['', {}];
}

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === null || value === undefined ? [] : [value];
}

/** The members of a clause such as `{ expressions: [...] }`. */
export function membersOf(clause: unknown): unknown[] {
  return listOf(fieldsOf(clause).expressions);
}

/** Reads an identifier, wherever the parser has put it: bare, as a string, or inside a node. */
export function nameOf(value: unknown, reader: Reader): Name | undefined {
  if (typeof value === 'string') return value === '' ? undefined : { text: value };
  const { name, quoted, span, identifier, column, literal, var: word } = fieldsOf(value);
  if (typeof name !== 'string') {
    const inner = identifier ?? fieldsOf(column).name ?? fieldsOf(literal).value ?? fieldsOf(word).this;
    return inner === undefined ? undefined : nameOf(inner, reader);
  }
  if (name === '') return undefined;
  const { start, end } = fieldsOf(span);
  const where = typeof start === 'number' && typeof end === 'number' ? reader.spanOf(start, end) : undefined;
  return { text: name, isQuoted: quoted === true || undefined, span: where };
}

export function namesOf(values: unknown, reader: Reader): Name[] {
  return listOf(values).flatMap((value) => nameOf(value, reader) ?? []);
}

/** The parser joins some qualified names into one, such as `t.s.*` and BigQuery's `` `p.d.t` ``. */
export function splitDots(name: Name): Name[] {
  return name.text.includes('.')
    ? name.text.split('.').map((text) => ({ text, isQuoted: name.isQuoted }))
    : [name];
}
