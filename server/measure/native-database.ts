import { type DuckDBDataChunk, DuckDBInstance } from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';
import type { Database } from '@/engine/risk/table/host';

export interface NativeDatabase extends Database {
  close(): void;
}

/** DuckDB in memory, with no network. What does not fit spills into `spillFolder`. */
export async function openNativeDatabase(spillFolder: string): Promise<NativeDatabase> {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    temp_directory: spillFolder,
  });
  const connection = await instance.connect();
  return {
    async run(sql) {
      await connection.run(sql);
    },
    async texts(sql) {
      const [column = []] = await (await connection.run(sql)).getColumns();
      return column as string[];
    },
    async integerPairs(sql, onBatch) {
      const result = await connection.run(sql);
      for (let index = 0; index < result.chunkCount; index++) {
        const chunk = result.getChunk(index);
        onBatch(integersIn(chunk, 0), integersIn(chunk, 1));
      }
    },
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

/** A view of DuckDB's own memory, since the API would hand over the numbers one at a time. */
function integersIn({ chunk, rowCount }: DuckDBDataChunk, column: number): Int32Array {
  const vector = bindings.data_chunk_get_vector(chunk, column);
  const { buffer, byteOffset } = bindings.vector_get_data(vector, rowCount * Int32Array.BYTES_PER_ELEMENT);
  return new Int32Array(buffer, byteOffset, rowCount);
}
