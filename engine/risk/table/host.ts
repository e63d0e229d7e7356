import type { ReadableFile } from '../files/head';

// What the engine needs from where it runs: native DuckDB and a path, or DuckDB-WASM and a dropped file.

/** DuckDB's errors quote the rows at fault, so their text must never reach a person. */
export interface Database {
  run(sql: string): Promise<void>;
  /** The one text column of a query. */
  texts(sql: string): Promise<string[]>;
  /** Passes on the two INTEGER columns of a query, a batch of rows at a time. */
  integerPairs(sql: string, onBatch: (left: Int32Array, right: Int32Array) => void): Promise<void>;
}

export interface TableFile extends ReadableFile {
  size: number;
  /** What DuckDB calls the file. */
  path: string;
  /** Stores a copy where DuckDB can read it, in place of any earlier one with that label. */
  saveCopy(label: string, content: AsyncIterable<string | Uint8Array>): Promise<TableFile>;
}

export function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** The file's own column names never reach SQL. */
export function sqlColumn(position: number): string {
  return `c${position}`;
}

export function isOutOfMemory(error: unknown): boolean {
  return (
    error instanceof Error && /^Out of Memory|allocation failed|bad_alloc|memory access/i.test(error.message)
  );
}
