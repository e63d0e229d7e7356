import { LineamentError } from '@/engine/base/errors';

/** A connection to a warehouse. Only `GuardedWarehouse` may use one. */
export interface Adapter {
  /** Rows as lists of cells. When `signal` aborts, the query is cancelled. */
  run(sql: string, signal: AbortSignal): Promise<unknown[][]>;
  close(): Promise<void>;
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
