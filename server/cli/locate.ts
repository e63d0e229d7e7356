import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Asset } from '@/engine/catalog/types';
import type { CheckInput } from '@/engine/gate/check';
import { memoize } from '@/engine/util/collections';

/** How far above its artifacts a project may lie: `project/target/manifest.json`. */
const MOST_LEVELS = 3;

const withSlashes = (path: string): string => path.split(sep).join('/');

/** The dbt project that a source belongs to, or else the folder in which the command runs. */
function projectOf(source: string): string {
  let folder = resolve(source);
  for (let level = 0; level < MOST_LEVELS; level++, folder = dirname(folder))
    if (existsSync(join(folder, 'dbt_project.yml'))) return folder;
  return process.cwd();
}

/** A path as a repository spells it. One outside the current folder is taken from `root`. */
export function repositoryPath(path: string, root = dirname(resolve(path))): string {
  const near = relative(process.cwd(), resolve(path));
  return withSlashes(near.startsWith('..') ? relative(root, resolve(path)) : near);
}

/** Finds a node's file and line. The file itself is best, since a manifest trims the code that it holds. */
export function createLocator(source: string, codeOf: (asset: Asset) => string | null): CheckInput['locate'] {
  const project = projectOf(source);
  const read = memoize((path: string): string | null =>
    !relative(project, path).startsWith('..') && statSync(path, { throwIfNoEntry: false })?.isFile()
      ? readFileSync(path, 'utf8')
      : null,
  );
  return (asset, words) => {
    const file = asset.customProperties.dbt_file_path;
    if (typeof file !== 'string') return undefined;
    const path = join(project, file.replaceAll('\\', '/'));
    const lines = (read(path) ?? codeOf(asset) ?? '').toLowerCase().split('\n');
    const lineWith = (wanted: readonly string[], from: number): number =>
      lines.findIndex(
        (line, at) =>
          at >= from &&
          line
            .split('--')[0]
            ?.split(/[^\p{L}\p{N}_$]+/u)
            .some((word) => wanted.includes(word)),
      );
    // One YAML file describes many tables.
    const start = /\.ya?ml$/.test(file) ? Math.max(0, lineWith([asset.name.toLowerCase()], 0)) : 0;
    const found = lineWith(
      words.map((word) => word.toLowerCase()),
      start,
    );
    return { file: repositoryPath(path, project), line: (found === -1 ? start : found) + 1 };
  };
}
