import { LineamentError } from '@/engine/base/errors';
import type { Dialect } from '@/engine/sql/dialects';
import type { ConnectionForm, FormValues } from './form';

/** One kind of warehouse. Every command loads its file, so it loads its driver only when it connects. */
export interface Adapter {
  /** Its `writing` rules hold all the SQL that differs by engine. */
  dialect: Dialect;
  /** How its address is written. */
  example: string;
  form: ConnectionForm;
  /** The address that a filled form stands for. Only addresses are stored, so a command can do all that the form can. */
  addressOf(values: FormValues, signIn: string | null): string;
  /** Null for an address that is not this warehouse's. An error must not repeat the address. */
  parse(address: string): Address | null;
}

export interface Address {
  /** Without its secrets. */
  label: string;
  /** It bills by the bytes that a query reads, and its connection has `estimate`. */
  billsByBytes?: boolean;
  /**
   * Logs in, so that a wrong address or password fails here. Read-only, where the warehouse has a way.
   * Only `guarded-warehouse.ts` may call it.
   */
  connect(options: { timeoutMs: number; home: string }): Promise<Connection>;
}

export interface QueryLimits {
  /** When it aborts, the query is cancelled on the server. */
  signal: AbortSignal;
  /** For the server's own time-out, which ends the query even if this process dies. The signal comes first. */
  timeoutMs: number;
  /** The most that the query may be billed for. */
  maxBytes: number;
}

export interface Connection {
  /** Every row of every page, as lists of cells. A number may come as text or as a bigint. */
  run(sql: string, limits: QueryLimits): Promise<unknown[][]>;
  /** The bytes that the query would read, from a dry run that costs nothing. Null if the warehouse withholds them. */
  estimate?(sql: string, limits: QueryLimits): Promise<number | null>;
  close(): Promise<void>;
}

export function parseUrl(address: string, ...protocols: string[]): URL | null {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url || !protocols.includes(url.protocol)) return null;
  // A `/`, `?` or `#` in a password ends the host early, and would put the rest of the password in the label.
  return `${url.pathname}${url.hash}${url.username ? '' : url.search}`.includes('@') ? null : url;
}

/** A part of a URL without its percent-encoding. A `%` that encodes nothing stands for itself. */
export function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** An address's settings. One that is not known is refused, since a misspelt one may be what protects the login. */
export function settingsOf(url: URL, title: string, known: readonly string[]): FormValues {
  if ([...url.searchParams.keys()].some((key) => !known.includes(key)))
    throw new LineamentError('bad-input', `A ${title} address takes only ${known.join(', ')}.`);
  return Object.fromEntries(url.searchParams);
}

const CAUSES = {
  unreachable: 'The warehouse could not be reached',
  certificate: "The warehouse's TLS certificate could not be verified",
  unencrypted: 'The warehouse does not offer TLS',
  login: 'The warehouse refused the login',
  key: 'The private key could not be read. Check the key and its passphrase',
  database: 'The table is in another database than the connection, or that database does not exist',
  table: 'The warehouse has no such table, or its user may not see it',
  column:
    'The table in the warehouse lacks one of these columns, or it has another type than the catalog says',
  privilege: "The warehouse's user may not read the table",
  compute:
    'No warehouse is active to run the query. Name one in the connection, and grant the role USAGE on it',
  locked: 'Another program has the DuckDB file open for writing',
  cost: "The query would read more than the policy's warehouse.maxGigabytes allows",
  other: 'The warehouse could not run the query',
};

export type Cause = keyof typeof CAUSES;

/** In our own words and with a code at most, since an engine's message may quote a cell: "cannot convert 'x'". */
export function failure(cause: Cause, code?: unknown): LineamentError {
  const suffix = /^[\w ]{1,60}$/.test(String(code ?? '')) ? ` (${code})` : '';
  return new LineamentError(
    cause === 'unreachable' ? 'unreachable' : 'bad-input',
    `${CAUSES[cause]}${suffix}.`,
  );
}

/** For an error of Node's own sockets, by its code. */
export function networkFailure(code: unknown): LineamentError {
  return failure(/CERT|UNABLE_TO_VERIFY/.test(String(code)) ? 'certificate' : 'unreachable', code);
}
