import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LineamentError } from '@/engine/base/errors';
import { lockFolder } from '@/server/platform/db/folder-lock';

const RETRY_MS = 250;

/** Lets one process at a time install into `.venvs/NAME`, and returns its folder of programs. */
export async function toolEnvironment(
  name: string,
  install: (folder: string) => Promise<void>,
): Promise<string> {
  const folder = join(import.meta.dirname, '..', '.venvs', name);
  const unlock = await waitForLock(`${folder}.lock`);
  try {
    await install(folder);
  } finally {
    unlock();
  }
  return join(folder, 'bin');
}

/** Test files run side by side, and several need dbt. */
async function waitForLock(folder: string): Promise<() => void> {
  await mkdir(folder, { recursive: true });
  while (true) {
    try {
      return lockFolder(folder);
    } catch (error) {
      if (!(error instanceof LineamentError)) throw error;
      await sleep(RETRY_MS);
    }
  }
}
