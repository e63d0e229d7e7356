import type { DuckDBConnection } from 'duckdb-wasm-blocking';
import type { Database } from '@/engine/risk/table/host';

export function wasmDatabase(connection: DuckDBConnection): Database {
  // A download that the policy blocks corrupts the instance, so none may be tried.
  connection.query('SET autoinstall_known_extensions = false; SET autoload_known_extensions = false');
  return {
    async run(sql) {
      connection.query(sql);
    },
    async texts(sql) {
      return [...(connection.query(sql).getChildAt(0) ?? [])];
    },
    async integerPairs(sql, onBatch) {
      for (const batch of connection.query(sql).batches)
        onBatch(batch.getChildAt(0)?.toArray(), batch.getChildAt(1)?.toArray());
    },
  };
}
