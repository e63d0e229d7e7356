import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LineamentError } from '@/engine/base/errors';
import { saveFile } from '@/server/measure/save-file';
import { explainFileError } from '@/server/platform/file-errors';

/** A file that is there already may hold a person's edits, so nothing is written if one would be replaced. */
export async function writeFiles(
  folder: string,
  files: readonly { name: string; text: string }[],
): Promise<string[]> {
  const targets = files.map(({ name, text }) => ({ path: join(folder, name), text }));
  try {
    const taken = targets.find(({ path, text }) => existsSync(path) && readFileSync(path, 'utf8') !== text);
    if (taken)
      throw new LineamentError(
        'conflict',
        `${taken.path} exists and differs. Remove it, or choose another --out.`,
      );
    for (const { path, text } of targets) {
      await mkdir(dirname(path), { recursive: true });
      await saveFile(path, [text]);
    }
  } catch (error) {
    explainFileError(folder, error);
  }
  return targets.map(({ path }) => path);
}
