import { LineamentError } from '@/engine/base/errors';
import type { Dialect } from '@/engine/sql/dialects';

/** One kind of warehouse. Every command loads its file, so it imports its driver only when it connects. */
export interface Adapter {
  dialect: Dialect;
  /** How its address is written. */
  example: string;
  /** For the console's field for the address. */
  field: { hint: string; isSecret: boolean };
  /** Null for an address that is not this warehouse's. */
  parse(address: string): Address | null;
}

export interface Address {
  /** Without its secrets. */
  label: string;
  /** Read-only, where the warehouse has a way. Only `guarded-warehouse.ts` may call it. */
  connect(options: { timeoutMs: number; home: string }): Promise<Connection>;
}

export interface Connection {
  /** Rows as lists of cells. When `signal` aborts, the query is cancelled. */
  run(sql: string, signal: AbortSignal): Promise<unknown[][]>;
  close(): Promise<void>;
}

export function parseUrl(address: string, ...protocols: string[]): URL | null {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url || !protocols.includes(url.protocol)) return null;
  // A `/`, `?` or `#` in a password ends the host early, and would put the rest of the password in the label.
  return `${url.pathname}${url.hash}${url.username ? '' : url.search}`.includes('@') ? null : url;
}

const CAUSES = {
  unreachable: 'The warehouse could not be reached',
  login: 'The warehouse refused the login',
  database: 'The table is in another database than the connection, or that database does not exist',
  table: 'The warehouse has no such table, or its user may not see it',
  column:
    'The table in the warehouse lacks one of these columns, or it has another type than the catalog says',
  privilege: "The warehouse's user may not read the table",
  locked: 'Another program has the DuckDB file open for writing',
  other: 'The warehouse could not run the query',
};

export type Cause = keyof typeof CAUSES;

/** In our own words and with a code at most, since an engine's message may quote a cell: "cannot convert 'x'". */
export function failure(cause: Cause, code?: unknown): LineamentError {
  const suffix = /^[\w ]{1,30}$/.test(String(code ?? '')) ? ` (${code})` : '';
  return new LineamentError(
    cause === 'unreachable' ? 'unreachable' : 'bad-input',
    `${CAUSES[cause]}${suffix}.`,
  );
}
