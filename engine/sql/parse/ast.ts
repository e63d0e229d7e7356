import { isRecord, memoize } from '@/engine/base/collections';
import type { Dialect } from '../dialects';
import { type Name, type Span, type Unreadable, unreadable } from '../syntax';

// Access to the AST of @polyglot-sql/sdk, in which a node is `{ <kind>: <fields> }`.

export type Fields = Record<string, unknown>;

export interface Reader {
  dialect: Dialect;
  /** Where a span that the parser gives is in the user's text. */
  spanOf(start: number, end: number): Span | undefined;
  /** Parses an expression that the parser kept as raw text. */
  reparse(sql: string): unknown;
  /** Declares that the words in these clauses name no column. */
  ignore(...clauses: unknown[]): void;
  /** The WINDOW clause of the select being read. */
  windows: ReadonlyMap<string, Fields>;
}

const NO_FIELDS: Readonly<Fields> = {};

export function open(node: unknown): [kind: string, fields: Fields] {
  if (isRecord(node)) for (const kind in node) return [kind, fieldsOf(node[kind])];
  return ['', NO_FIELDS];
}

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : NO_FIELDS;
}

export function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === null || value === undefined ? [] : [value];
}

/** The parser writes a clause that is absent as null, false or an empty list. */
export function isFilled(clause: unknown): boolean {
  return Array.isArray(clause) ? clause.length > 0 : Boolean(clause);
}

/** A tree leaves out the lists that most queries have no use for. */
export const unlessEmpty = <Member>(list: Member[]): Member[] | undefined =>
  list.length > 0 ? list : undefined;

/** The members of a clause such as `{ expressions: [...] }`. */
export function membersOf(clause: unknown): unknown[] {
  return listOf(fieldsOf(clause).expressions);
}

const COSMETIC =
  /^(span|name|original_name|inferred_type|no_parens|quoted|variant_extract|chained|alias_.*|use_.*|.*comments|.*_syntax|.*_text|.*_keyword|.*_form|.*_notation)$/;

/** Whether a field records how something was spelled, not what it means. */
export const isCosmetic = memoize((field: string) => COSMETIC.test(field));

/** The clauses of a node that hold something and are not among those that its reader knows. */
export function unknownClauses(fields: Fields, known: ReadonlySet<string>): Unreadable[] {
  const unknown: Unreadable[] = [];
  for (const key in fields) {
    const value = fields[key];
    if (known.has(key) || !isFilled(value) || isCosmetic(key)) continue;
    unknown.push(unreadable(`its ${key.replaceAll('_', ' ').trim().toUpperCase()} clause`));
  }
  return unknown;
}

/** The words in part of an AST, in lower case. */
export function wordsOf(value: unknown): string[] {
  if (typeof value === 'string') return value.toLowerCase().match(/[^\s'"(),=]+/g) ?? [];
  if (Array.isArray(value)) return value.flatMap(wordsOf);
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) =>
    /^(span|literal_type)$/.test(key) ? [] : wordsOf(member),
  );
}

/** Reads an identifier, wherever the parser has put it: bare, as a string, or inside a node. */
export function nameOf(value: unknown, reader: Reader): Name | undefined {
  if (typeof value === 'string') return value === '' ? undefined : { text: value };
  if (!isRecord(value)) return undefined;
  const { name, quoted, span } = value;
  if (typeof name !== 'string') {
    const { identifier, column, literal, var: word } = value;
    const inner = identifier ?? fieldsOf(column).name ?? fieldsOf(literal).value ?? fieldsOf(word).this;
    return inner === undefined ? undefined : nameOf(inner, reader);
  }
  if (name === '') return undefined;
  const { start, end } = fieldsOf(span);
  const where = typeof start === 'number' && typeof end === 'number' ? reader.spanOf(start, end) : undefined;
  return { text: name, isQuoted: quoted === true || undefined, span: where };
}

export function namesOf(values: unknown, reader: Reader): Name[] {
  const names: Name[] = [];
  for (const value of listOf(values)) {
    const name = nameOf(value, reader);
    if (name) names.push(name);
  }
  return names;
}

/** The parser joins some qualified names into one, such as `t.s.*` and BigQuery's `` `p.d.t` ``. */
export function splitDots(name: Name): Name[] {
  return name.text.includes('.')
    ? name.text.split('.').map((text) => ({ text, isQuoted: name.isQuoted }))
    : [name];
}
