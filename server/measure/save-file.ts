import { createWriteStream, type Stats } from 'node:fs';
import { access, constants, realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LineamentError } from '@/engine/base/errors';
import { escapeControls } from '@/engine/base/untrusted-text';
import { type FileContent, replaceFile } from '@/server/platform/disk';
import { explainFileError } from '@/server/platform/file-errors';

const statOf = (path: string): Promise<Stats | null> => stat(path).catch(() => null);

/** Fails before the work starts if the result could not be saved, or would replace one of the inputs. */
export async function checkDestination(path: string, inputs: readonly string[]): Promise<void> {
  const refuse = (cause: string): LineamentError => new LineamentError('bad-input', `${path} ${cause}.`);
  const existing = await statOf(path);
  if (existing?.isDirectory()) throw refuse('is a folder, not a file');
  for (const input of await Promise.all(inputs.map(statOf))) {
    if (existing?.isFile() && input?.ino === existing.ino && input.dev === existing.dev)
      throw refuse('is one of the files being read. Choose another name for the result');
  }
  const writable = existing ? path : dirname(path);
  await access(writable, constants.W_OK).catch((error) => explainFileError(writable, error));
}

/** The file appears whole or not at all, so a failure leaves an earlier one as it was. */
export async function saveFile(path: string, text: FileContent): Promise<void> {
  try {
    const existing = await statOf(path);
    if (existing?.isCharacterDevice()) return await pipeline(forTerminal(text), createWriteStream(path));
    // A pipe or a device must be written to, not replaced.
    if (existing && !existing.isFile()) return await pipeline(text, createWriteStream(path));
    await replaceFile(existing ? await realpath(path) : path, text, existing?.mode);
  } catch (error) {
    explainFileError(path, error);
  }
}

/** A path such as /dev/stdout may lead to the terminal. */
async function* forTerminal(content: FileContent): AsyncIterable<string | Uint8Array> {
  for await (const piece of content) yield typeof piece === 'string' ? escapeControls(piece) : piece;
}
