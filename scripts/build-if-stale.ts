import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** Runs `build` unless the inputs are as they were when it last wrote `outputFolder`. */
export async function buildIfStale(
  outputFolder: string,
  inputs: string[],
  build: () => Promise<void> | void,
): Promise<void> {
  const stamp = join(outputFolder, 'inputs.sha256');
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(filesIn).filter((path) => !path.endsWith('.test.ts'))) {
    hash.update(relative('.', file)).update(readFileSync(file));
  }
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  await build();
  writeFileSync(stamp, digest);
}

export function filesIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}
