import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** How far above its artifacts a project may lie: `project/target/manifest.json`. */
const MAX_LEVELS = 3;

/** The dbt project that a path belongs to. */
export function projectOf(path: string): string | undefined {
  let folder = resolve(path);
  for (let level = 0; level < MAX_LEVELS; level++, folder = dirname(folder))
    if (existsSync(join(folder, 'dbt_project.yml'))) return folder;
  return undefined;
}
