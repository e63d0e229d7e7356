import { type DuckDBBindings, DuckDBDataProtocol } from 'duckdb-wasm-blocking';
import { LineamentError } from '@/engine/base/errors';
import type { Progress } from '@/engine/risk/progress';
import type { TableFile } from '@/engine/risk/table/host';
import { checkUnpackedSize } from './limits';

const CHUNK_BYTES = 1 << 20;

/** Lets DuckDB read a file from the disk in slices, so that the tab never holds all of its bytes. */
export function droppedFile(
  duckdb: DuckDBBindings,
  file: File,
  report: (progress: Progress) => void,
): TableFile {
  const register = (path: string, blob: Blob): string => {
    const watched = {
      size: blob.size,
      slice(start: number, end: number): Blob {
        // A statement blocks this thread, so its reads are the only sign of how far it has come.
        report({ label: 'Reading the file', fraction: start / blob.size });
        return blob.slice(start, end);
      },
    };
    duckdb.dropFile(path);
    duckdb.registerFileHandle(path, watched, DuckDBDataProtocol.BROWSER_FILEREADER, true);
    return path;
  };
  const tableFile = (label: string, blob: Blob): TableFile => ({
    name: file.name,
    size: blob.size,
    path: register(label, blob),
    async *chunks() {
      // At least once, since a folder has no size and fails only when it is read.
      for (let start = 0; start === 0 || start < blob.size; start += CHUNK_BYTES)
        yield await read(file.name, blob, start);
    },
    saveCopy: async (copy, content) =>
      tableFile(copy, await blobOf(content, (size) => checkUnpackedSize(file.name, size))),
  });
  return tableFile('original', file);
}

/** Each piece is handed to the browser's own storage as it comes, which keeps it off this thread's heap. */
export async function blobOf(
  pieces: AsyncIterable<string | Uint8Array>,
  checkSize?: (size: number) => void,
): Promise<Blob> {
  const parts: Blob[] = [];
  let size = 0;
  for await (const piece of pieces) {
    const part = new Blob([piece as BlobPart]);
    size += part.size;
    checkSize?.(size);
    parts.push(part);
  }
  return new Blob(parts);
}

async function read(name: string, blob: Blob, start: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await blob.slice(start, start + CHUNK_BYTES).arrayBuffer());
  } catch {
    throw new LineamentError(
      'bad-input',
      `${name} could not be read. It may be a folder, or have been changed or moved. Choose it again.`,
    );
  }
}
