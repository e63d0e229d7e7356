import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { TableFile } from '@/engine/risk/table/host';
import { explainFileError, inDiskTerms } from '@/server/platform/file-errors';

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
  async function at(path: string): Promise<TableFile> {
    return { name, size: (await stat(path)).size, path: literal(path), chunks: () => read(path), saveCopy };
  }
  async function saveCopy(label: string, content: AsyncIterable<string | Uint8Array>): Promise<TableFile> {
    await pipeline(content, createWriteStream(join(scratch, label))).catch((error) => {
      throw inDiskTerms(error, `A working copy in ${dirname(scratch)}`);
    });
    return at(join(scratch, label));
  }

  const stats = await stat(name).catch((error) => explainFileError(name, error));
  // A pipe can be read only once.
  return stats.isFile() ? at(resolve(name)) : saveCopy('piped', read(name));
}

/** DuckDB takes a path for a pattern, and `data[1].csv` would match `data1.csv`. */
function literal(path: string): string {
  return path.replace(/[*?[]/g, '[$&]');
}
