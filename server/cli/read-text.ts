import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { LineamentError, messageOf } from '@/engine/base/errors';
import { explainFileError } from '@/server/platform/file-errors';
import { textOf, toUtf8 } from '@/server/sources/export/decode';

/** A small file's text, in whichever encoding it was saved. */
export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error) => explainFileError(path, error));
  if (bytes.length === 0) return '';
  try {
    return textOf(await buffer(toUtf8(Readable.from([bytes]))));
  } catch (error) {
    throw new LineamentError('bad-input', `${path} cannot be read as text: ${messageOf(error)}`);
  }
}
