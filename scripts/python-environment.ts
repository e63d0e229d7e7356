import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildIfStale } from './build-if-stale';
import { toolEnvironment } from './tool-environment';

/** Installs the requirements into a virtual environment of their own, once, and returns its folder of programs. */
export function pythonEnvironment(name: string, requirements: string): Promise<string> {
  return toolEnvironment(name, (folder) =>
    buildIfStale(folder, [requirements], () => install(folder, requirements)),
  );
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
