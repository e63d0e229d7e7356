import { execFile } from 'node:child_process';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { toolEnvironment } from './tool-environment';

/** Installs pinned packages from conda-forge into a folder of their own, once, and returns its folder of programs. */
export function condaEnvironment(name: string, packages: readonly string[]): Promise<string> {
  return toolEnvironment(name, async (folder) => {
    const stamp = join(folder, 'packages.txt');
    const wanted = packages.join('\n');
    if ((await readFile(stamp, 'utf8').catch(() => null)) === wanted) return;
    await rm(folder, { recursive: true, force: true });
    const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
    await promisify(execFile)('micromamba', ['create', ...options, '--prefix', folder, ...packages]).catch(
      (error) => {
        if (error.code !== 'ENOENT') throw error;
        throw new Error(`Install micromamba, which fetches ${packages.join(' and ')} from conda-forge.`);
      },
    );
    await writeFile(stamp, wanted);
  });
}
