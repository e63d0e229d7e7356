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
  const pathOf = (file: string): string => join(project, file.replaceAll('\\', '/'));
  return (asset, words) => {
    const { dbt_file_path: own, dbt_inlined_paths: inlined } = asset.customProperties;
    if (typeof own !== 'string') return undefined;
    const text = read(pathOf(own)) ?? codeOf(asset) ?? '';
    // One YAML file describes many tables.
    const start = /\.ya?ml$/.test(own) ? (lineWith(text, [asset.name]) ?? 1) : 1;
    const candidates = [
      { file: own, line: lineWith(text, words, start) },
      // The words may stand in an ephemeral model that it takes in.
      ...(typeof inlined === 'string' ? inlined.split('\n') : []).map((file) => ({
        file,
        line: lineWith(read(pathOf(file)) ?? '', words),
      })),
    ];
    const { file = own, line = start } = candidates.find((candidate) => candidate.line) ?? {};
    return { file: repositoryPath(pathOf(file), project), line };
  };
}

/** The first line, from `start` on, that has one of the words outside a comment. */
function lineWith(text: string, words: readonly string[], start = 1): number | undefined {
  const wanted = new Set(words.map((word) => word.toLowerCase()));
  const hasOne = (line: string): boolean =>
    line
      .replace(/--.*/, '')
      .split(/[^\p{L}\p{N}_$]+/u)
      .some((word) => wanted.has(word));
  const at = text
    .toLowerCase()
    .split('\n')
    .findIndex((line, index) => index + 1 >= start && hasOne(line));
  return at === -1 ? undefined : at + 1;
}
