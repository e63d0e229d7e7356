import { readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { memoize } from '@/engine/base/collections';
import { lineAt } from '@/engine/catalog/dbt/sites/words';
import { lineInYaml } from '@/engine/catalog/dbt/yaml-line';
import type { Asset } from '@/engine/catalog/types';
import { type Locator, lineInCode, MANIFEST_LOCATOR, type SiteUse } from '@/engine/change/locator';
import { projectOf } from '@/server/sources/dbt/project-folder';

const withSlashes = (path: string): string => path.split(sep).join('/');

/** A path as a repository spells it. One outside the current folder is taken from `root`. */
export function repositoryPath(path: string, root = dirname(resolve(path))): string {
  const near = relative(process.cwd(), resolve(path));
  return withSlashes(near.startsWith('..') ? relative(root, resolve(path)) : near);
}

/** Finds files and lines. A file itself is best, since a manifest trims code and holds no YAML. */
export function createLocator(
  sources: readonly string[],
  codeOf: (asset: Asset) => string | null = () => null,
): Locator {
  const project = sources.map(projectOf).findLast(Boolean) ?? process.cwd();
  const pathOf = (file: string): string => join(project, file.replaceAll('\\', '/'));
  const read = memoize((file: string): string | null => {
    const path = pathOf(file);
    const isInside = !relative(project, path).startsWith('..');
    return isInside && statSync(path, { throwIfNoEntry: false })?.isFile()
      ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n')
      : null;
  });

  function findSite(use: SiteUse): { file: string; line?: number } {
    const { file, otherFile, yamlPath, opening, column } = use;
    const text = read(file);
    if (text === null) return MANIFEST_LOCATOR.site(use);
    if (!yamlPath) {
      const start = text.indexOf(opening?.replaceAll('\r\n', '\n') ?? '');
      return start === -1
        ? MANIFEST_LOCATOR.site(use)
        : { file, line: lineAt(text, start) + (lineInCode(use) ?? 1) - 1 };
    }
    const [key = ''] = yamlPath.slice(-1);
    const spellings = new RegExp(key.replace(/\W|_/g, '[\\W_]'));
    if (otherFile && !spellings.test(text) && spellings.test(read(otherFile) ?? ''))
      return findSite({ ...use, file: otherFile, otherFile: undefined, yamlPath: [key] });
    return { file, line: lineInYaml(text, yamlPath, column) };
  }

  return {
    asset(asset, words) {
      const file = asset.customProperties.dbt_file_path;
      if (typeof file !== 'string') return undefined;
      const text = read(file) ?? codeOf(asset) ?? '';
      // One YAML file describes many tables.
      const start = /\.ya?ml$/.test(file) ? (lineWith(text, [asset.name]) ?? 1) : 1;
      return { file: repositoryPath(pathOf(file), project), line: lineWith(text, words, start) ?? start };
    },
    site(use) {
      const found = findSite(use);
      return { ...found, file: repositoryPath(pathOf(found.file), project) };
    },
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
