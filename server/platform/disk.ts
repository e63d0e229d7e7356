import { randomUUID } from 'node:crypto';
import {
  closeSync,
  createWriteStream,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { explainFileError } from './file-errors';
import { removingAfter } from './temporary';

export type FileContent = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Windows and some network file systems cannot sync a folder, nor can anybody who may not list it. */
const CANNOT_SYNC_FOLDER = ['EACCES', 'EBADF', 'EINVAL', 'EISDIR', 'ENOTSUP', 'EPERM'];

const draftBeside = (path: string): string => join(dirname(path), `.lineament-${randomUUID()}`);

function syncFile(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A file's name survives a power cut only once its folder has been synced. */
export function syncFolder(path: string): void {
  try {
    syncFile(path);
  } catch (error) {
    if (!CANNOT_SYNC_FOLDER.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

export function syncTree(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    (entry.isDirectory() ? syncTree : syncFile)(join(folder, entry.name));
  syncFolder(folder);
}

/** Makes the folder and its missing parents, for this account alone. One that exists is left as it is. */
export function createPrivateFolder(path: string): void {
  try {
    const folder = resolve(path);
    const topmost = mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (topmost === undefined) return;
    for (let made = folder; made.length >= topmost.length; made = dirname(made)) syncFolder(dirname(made));
  } catch (error) {
    explainFileError(path, error);
  }
}

/** Makes a file, unless there is one. Linking is atomic, so nobody ever reads half of it. */
export function createFile(path: string, text: string, mode = 0o600): boolean {
  const draft = draftBeside(path);
  try {
    writeFileSync(draft, text, { mode, flush: true });
    linkSync(draft, path);
    syncFolder(dirname(path));
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EEXIST' ? false : explainFileError(path, error);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** After a failure, a signal or a power cut, the file is the old one or the new one, and never part of either. */
export async function replaceFile(path: string, content: FileContent, mode?: number): Promise<void> {
  const draft = draftBeside(path);
  await removingAfter(draft, async () => {
    await pipeline(content, createWriteStream(draft, { mode, flush: true }));
    await rename(draft, path);
    syncFolder(dirname(path));
  });
}
