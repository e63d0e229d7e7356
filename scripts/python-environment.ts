import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildIfStale } from './build-if-stale';

/** Installs the requirements into a virtual environment of their own, once, and returns its folder of programs. */
export async function pythonEnvironment(name: string, requirements: string): Promise<string> {
  const folder = join(import.meta.dirname, '..', '.venvs', name);
  await buildIfStale(folder, [requirements], async () => {
    await promisify(execFile)(process.env.PYTHON || 'python3', ['-m', 'venv', '--clear', folder]);
    await promisify(execFile)(join(folder, 'bin', 'pip'), [
      'install',
      '--quiet',
      '--disable-pip-version-check',
      '-r',
      requirements,
    ]);
  });
  return join(folder, 'bin');
}
