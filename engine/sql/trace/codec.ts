import { apply, type SqlTable, type TableColumn, type Term } from '../term';

// A compact binary form for what the resolver learns. JSON would not do, since terms share their parts:
// written out in full they grow exponentially, and those who read them compare them by identity.

/** How one type is written, and read back. */
export interface Codec<Value> {
  write(value: Value, writer: Writer): void;
  read(reader: Reader): Value;
}

/** Makes the term for a table's column. */
export type ColumnMaker = (table: SqlTable, name: string) => TableColumn;

const KINDS = { column: 0, literal: 1, call: 2 };
const plainColumn: ColumnMaker = (table, name) => ({ kind: 'column', table, name });
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** `tables` are those that the value may refer to. They are not written, and must be given again to unpack it. */
export function pack<Value>(codec: Codec<Value>, value: Value, tables: readonly SqlTable[]): Uint8Array {
  const writer = new Writer(tables);
  codec.write(value, writer);
  return writer.finish();
}

export function unpack<Value>(
  codec: Codec<Value>,
  bytes: Uint8Array,
  tables: readonly SqlTable[],
  makeColumn = plainColumn,
): Value {
  return codec.read(new Reader(bytes, tables, makeColumn));
}

/** Several runs of bytes as one, which `splitParts` takes apart without copying. */
export function joinParts(parts: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + 4 + length, 0));
  const view = new DataView(joined.buffer);
  let at = 0;
  for (const part of parts) {
    view.setUint32(at, part.length);
    joined.set(part, at + 4);
    at += 4 + part.length;
  }
  return joined;
}

export function splitParts(joined: Uint8Array): Uint8Array[] {
  const view = new DataView(joined.buffer, joined.byteOffset, joined.length);
  const parts: Uint8Array[] = [];
  for (let at = 0; at < joined.length; ) {
    const end = at + 4 + view.getUint32(at);
    parts.push(joined.subarray(at + 4, end));
    at = end;
  }
  return parts;
}

export const packJson = (value: unknown): Uint8Array => encoder.encode(JSON.stringify(value));
export const unpackJson = <Value>(bytes: Uint8Array | undefined): Value => JSON.parse(decoder.decode(bytes));

/** Numbers are written seven bits to a byte. Each text and term is written once, and then named by its number. */
class Writer {
  private bytes: number[] = [];
  private readonly texts = new Map<string, number>();
  private readonly terms = new Map<Term, number>();
  private readonly tables: Map<SqlTable, number>;

  constructor(tables: readonly SqlTable[]) {
    this.tables = new Map(tables.map((table, at) => [table, at]));
  }

  count(count: number): void {
    let rest = count;
    for (; rest > 127; rest >>>= 7) this.bytes.push((rest & 127) | 128);
    this.bytes.push(rest);
  }

  text(text: string): void {
    this.count(numberOf(text, this.texts));
  }

  term(term: Term): void {
    this.count(numberOf(term, this.terms));
  }

  table(table: SqlTable): void {
    const at = this.tables.get(table);
    if (at === undefined) throw new Error(`The table ${table.name} was never looked up`);
    this.count(at);
  }

  finish(): Uint8Array {
    const body = new Uint8Array(this.bytes);
    this.bytes = [];
    // A call's arguments join the map as it is walked, so a term of any depth costs no stack.
    for (const term of this.terms.keys()) {
      this.count(KINDS[term.kind]);
      this.text(term.kind === 'literal' ? term.text : term.name);
      if (term.kind === 'column') this.table(term.table);
      if (term.kind !== 'call') continue;
      this.count(term.args.length);
      for (const arg of term.args) this.term(arg);
    }
    return joinParts([packJson([...this.texts.keys()]), new Uint8Array(this.bytes), body]);
  }
}

function numberOf<Key>(key: Key, numbers: Map<Key, number>): number {
  const known = numbers.get(key);
  if (known === undefined) numbers.set(key, numbers.size);
  return known ?? numbers.size - 1;
}

/** It trusts its bytes, so whoever stores them must check that they are whole. */
class Reader {
  private bytes: Uint8Array;
  private at = 0;
  private readonly texts: string[];
  private readonly terms: Term[] = [];

  constructor(
    packed: Uint8Array,
    private readonly tables: readonly SqlTable[],
    makeColumn: ColumnMaker,
  ) {
    const [texts, terms, body] = splitParts(packed) as [Uint8Array, Uint8Array, Uint8Array];
    this.texts = unpackJson(texts);
    this.bytes = terms;
    this.readTerms(makeColumn);
    this.bytes = body;
    this.at = 0;
  }

  count(): number {
    let count = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++] ?? 0;
      count |= (byte & 127) << shift;
      if (byte < 128) return count;
    }
  }

  text(): string {
    return this.texts[this.count()] as string;
  }

  term(): Term {
    return this.terms[this.count()] as Term;
  }

  table(): SqlTable {
    return this.tables[this.count()] as SqlTable;
  }

  /** An argument may come after its call, so it is held as a number until all are there. */
  private readTerms(makeColumn: ColumnMaker): void {
    const lists: (Term | number)[][] = [];
    while (this.at < this.bytes.length) {
      const kind = this.count();
      const text = this.text();
      if (kind === KINDS.column) this.terms.push(makeColumn(this.table(), text));
      else if (kind === KINDS.literal) this.terms.push({ kind: 'literal', text });
      else {
        const args = new Array<Term | number>(this.count());
        for (let at = 0; at < args.length; at++) args[at] = this.count();
        lists.push(args);
        this.terms.push(apply(text, args as Term[]));
      }
    }
    for (const args of lists)
      for (let at = 0; at < args.length; at++) args[at] = this.terms[args[at] as number] as Term;
  }
}

export const count: Codec<number> = { write: (value, to) => to.count(value), read: (from) => from.count() };
export const text: Codec<string> = { write: (value, to) => to.text(value), read: (from) => from.text() };
export const term: Codec<Term> = { write: (value, to) => to.term(value), read: (from) => from.term() };
export const table: Codec<SqlTable> = { write: (value, to) => to.table(value), read: (from) => from.table() };
export const column = term as Codec<TableColumn>;
export const flag: Codec<boolean> = {
  write: (value, to) => to.count(Number(value)),
  read: (from) => from.count() === 1,
};

/** One of a union of strings. */
export const word = <Word extends string>(): Codec<Word> => text as Codec<Word>;

/** Plain data that holds no term and no table. */
export function json<Value>(): Codec<Value> {
  return { write: (value, to) => to.text(JSON.stringify(value)), read: (from) => JSON.parse(from.text()) };
}

/** A value, or `absent` in its place. */
export function orElse<Value, Absent extends null | undefined>(
  codec: Codec<Value>,
  absent: Absent,
): Codec<Value | Absent> {
  return {
    write(value, to) {
      to.count(value === absent ? 0 : 1);
      if (value !== absent) codec.write(value as Value, to);
    },
    read: (from) => (from.count() === 0 ? absent : codec.read(from)),
  };
}

export function pair<Value>(codec: Codec<Value>): Codec<[Value, Value]> {
  return {
    write(values, to) {
      codec.write(values[0], to);
      codec.write(values[1], to);
    },
    read: (from) => [codec.read(from), codec.read(from)],
  };
}

export function list<Value>(codec: Codec<Value>): Codec<Value[]> {
  return {
    write(values, to) {
      to.count(values.length);
      for (let at = 0; at < values.length; at++) codec.write(values[at] as Value, to);
    },
    read(from) {
      const length = from.count();
      const values = new Array<Value>(length);
      for (let at = 0; at < length; at++) values[at] = codec.read(from);
      return values;
    },
  };
}

/** Every field needs a codec, so a type that gains one does not compile until it is written too. */
export function record<Value>(codecs: { [Key in keyof Required<Value>]: Codec<Value[Key]> }): Codec<Value> {
  const keys = Object.keys(codecs) as (keyof Value)[];
  const fields = keys.map((key) => ({ key, codec: codecs[key] }));
  return {
    write(value, to) {
      for (const { key, codec } of fields) codec.write(value[key], to);
    },
    read(from) {
      const value = {} as Value;
      for (const { key, codec } of fields) value[key] = codec.read(from);
      return value;
    },
  };
}
