import { LineamentError } from '@/engine/base/errors';
import { ADAPTERS } from './adapters';
import type { Address } from './adapters/adapter';
import { duckdb, openFile } from './adapters/duckdb';

export type WarehouseAddress = Address & { grammar: string };

export const DEMO_ADDRESS: WarehouseAddress = {
  grammar: duckdb.dialect.grammar,
  label: "The demo's DuckDB",
  connect: async ({ home }) => openFile(await (await import('./demo-warehouse')).demoWarehouse(home)),
};

/** Its errors never repeat the address, which may hold a password. */
export function parseAddress(text: string): WarehouseAddress {
  if (text.trim() === 'demo') return DEMO_ADDRESS;
  for (const { parse, dialect } of ADAPTERS) {
    const address = parse(text.trim());
    if (address) return { ...address, grammar: dialect.grammar };
  }
  const examples = ADAPTERS.map(({ example }) => example);
  throw new LineamentError(
    'bad-input',
    `That is not the address of a warehouse. Give ${examples.slice(0, -1).join(', ')} or ${examples.at(-1)}, with any special character of the password percent-encoded.`,
  );
}
