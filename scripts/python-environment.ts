import { execFile } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { LineamentError } from '@/engine/base/errors';
import { lockFolder } from '@/server/platform/db/folder-lock';
import { buildIfStale } from './build-if-stale';

const RETRY_MS = 250;

/** Installs the requirements into a virtual environment of their own, once, and returns its folder of programs. */
export async function pythonEnvironment(name: string, requirements: string): Promise<string> {
  const folder = join(import.meta.dirname, '..', '.venvs', name);
  const unlock = await waitForLock(`${folder}.lock`);
  try {
    await buildIfStale(folder, [requirements], () => install(folder, requirements));
  } finally {
    unlock();
  }
  return join(folder, 'bin');
}

/** uv, where UV names it, installs in a tenth of pip's time. */
async function install(folder: string, requirements: string): Promise<void> {
  const run = promisify(execFile);
  const { UV: uv } = process.env;
  const python = process.env.PYTHON || 'python3';
  if (uv) {
    await run(uv, ['venv', '--clear', '--python', python, folder]);
    await run(uv, ['pip', 'install', '--quiet', '--python', folder, '-r', requirements]);
    return;
  }
  await run(python, ['-m', 'venv', '--clear', folder]);
  // Most modules are never imported, and compiling them all is half of the install.
  const options = ['--quiet', '--no-compile', '--disable-pip-version-check'];
  await run(join(folder, 'bin', 'pip'), ['install', ...options, '-r', requirements]);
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
