import { type DuckDBDataChunk, DuckDBInstance } from '@duckdb/node-api';
import type { Database } from '@/engine/measure/table/host';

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

function integersIn(chunk: DuckDBDataChunk, column: number): Int32Array {
  const vector = chunk.getColumnVector(column);
  const integers = new Int32Array(chunk.rowCount);
  for (let row = 0; row < integers.length; row++) integers[row] = vector.getItem(row) as number;
  return integers;
}
