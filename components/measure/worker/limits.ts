import { LineamentError } from '@/engine/base/errors';

/** DuckDB-WASM has about 3 GB, and a table takes up to twice the bytes of its file. */
const MAX_FILE_BYTES = 1e9;
const MAX_HIERARCHY_SIZE = 1e8;

/** An error that sends the file to the command line, which has no such limits. */
export class NeedsCommandLine extends LineamentError {
  constructor(message: string) {
    super('bad-input', message);
  }
}

export function checkFileSize({ name, size }: File): void {
  if (size > MAX_FILE_BYTES)
    throw new NeedsCommandLine(`${name} is ${(size / 1e9).toFixed(1)} GB, and a browser tab can take 1 GB.`);
}

/** With room for a copy that has more quotes and longer letters than its file. */
export function checkUnpackedSize(name: string, size: number): void {
  if (size > MAX_FILE_BYTES * 1.5)
    throw new NeedsCommandLine(`${name} unpacks to more than a browser tab can take.`);
}

export function checkHierarchySize({ name, size }: File): void {
  if (size > MAX_HIERARCHY_SIZE)
    throw new LineamentError('bad-input', `${name} is too large to be a hierarchy.`);
}
