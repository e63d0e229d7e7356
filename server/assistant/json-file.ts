import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createPrivateFolder, replaceFile } from '@/server/platform/disk';
import { explainFileError } from '@/server/platform/file-errors';

/** For files that can be made again, so one that is missing or damaged is null. */
export async function readJsonFile<Value>(path: string): Promise<Value | null> {
  try {
    return JSON.parse(await readFile(path, 'utf8'));
  } catch {
    return null;
  }
}

/** A reader sees the old file or the new one, and never half of either. */
export async function writeJsonFile(path: string, value: object): Promise<void> {
  createPrivateFolder(dirname(path));
  await replaceFile(path, [JSON.stringify(value)]).catch((error) => explainFileError(path, error));
}
