import { LineamentError } from '@/engine/base/errors';

export type WarehouseAddress = { grammar: string /** Without its secrets. */; label: string } & (
  | { kind: 'duckdb'; path: string }
  | { kind: 'demo' }
  | { kind: 'postgres' | 'snowflake'; url: URL }
);

export const DEMO_ADDRESS = 'demo';

/** Its errors never repeat the address, which may hold a password. */
export function parseAddress(text: string): WarehouseAddress {
  const address = text.trim();
  if (address === DEMO_ADDRESS) return { kind: 'demo', grammar: 'duckdb', label: "The demo's DuckDB" };
  const scheme = /^([a-z][a-z0-9+.-]+):/i.exec(address)?.[1]?.toLowerCase();
  if (scheme === 'duckdb' || (!scheme && /\.(duckdb|ddb|db)$/i.test(address))) {
    const path = address.replace(/^duckdb:(\/\/)?/i, '');
    if (path !== '') return { kind: 'duckdb', grammar: 'duckdb', path, label: `DuckDB at ${path}` };
  }
  const url = URL.canParse(address) ? new URL(address) : null;
  // A `/`, `?` or `#` in a password ends the host early, and would put the rest of the password in the label.
  const isWhole =
    url && !`${url.pathname}${url.hash}`.includes('@') && (url.username !== '' || !url.search.includes('@'));
  if (isWhole && (scheme === 'postgres' || scheme === 'postgresql'))
    return { kind: 'postgres', grammar: 'postgresql', url, label: `Postgres at ${url.host}${url.pathname}` };
  if (isWhole && scheme === 'snowflake' && url.hostname)
    return { kind: 'snowflake', grammar: 'snowflake', url, label: `Snowflake account ${url.hostname}` };
  throw new LineamentError(
    'bad-input',
    'That is not the address of a warehouse. Give duckdb:FILE, postgres://user:password@host/database or snowflake://user:password@account?warehouse=NAME, with any special character of the password percent-encoded.',
  );
}
