import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { TableFile } from '@/engine/measure/table/host';
import { explainFileError } from '@/server/file-errors';

const CHUNK_BYTES = 1 << 18;

/** `scratch` is a private folder for copies. */
export async function openLocalFile(name: string, scratch: string): Promise<TableFile> {
  async function* read(path: string): AsyncGenerator<Uint8Array> {
    try {
      yield* createReadStream(path, { highWaterMark: CHUNK_BYTES });
    } catch (error) {
      explainFileError(name, error);
    }
  }
  async function save(content: AsyncIterable<string | Uint8Array>, as: string): Promise<string> {
    await pipeline(content, createWriteStream(join(scratch, as)));
    return join(scratch, as);
  }

  const stats = await stat(name).catch((error) => explainFileError(name, error));
  // A pipe can be read only once.
  const path = stats.isFile() ? resolve(name) : await save(read(name), 'piped');
  return {
    name,
    size: (await stat(path)).size,
    path: literal(path),
    chunks: () => read(path),
    saveCopy: async (text) => literal(await save(text, 'tidy')),
  };
}

/** DuckDB takes a path for a pattern, and `data[1].csv` would match `data1.csv`. */
function literal(path: string): string {
  return path.replace(/[*?[]/g, '[$&]');
}
