import type { Site } from '@/engine/catalog/dbt/site';
import { lineInYaml, spanInYaml } from '@/engine/catalog/dbt/yaml-line';
import { lineInCode } from '@/engine/change/locator';
import { lineNumberAt } from '@/engine/sql/splice';

type Files = Pick<ReadonlyMap<string, string>, 'get'>;

/** A manifest does not say whether a setting was made in the node's entry or in the project's file. */
export function yamlPlaceOf(
  files: Files,
  { file, otherFile, yamlPath = [] }: Site,
): { path: string; keys: string[] } {
  const isSetIn = (path: string, keys: readonly string[]): boolean => {
    const text = files.get(path) ?? '';
    return String(spanInYaml(text, keys)) !== String(spanInYaml(text, keys.slice(0, -1)));
  };
  const last = yamlPath.slice(-1);
  return otherFile && !isSetIn(file, yamlPath) && isSetIn(otherFile, last)
    ? { path: otherFile, keys: last }
    : { path: file, keys: yamlPath };
}

/** Where a site names the column, or else where it begins. A file that cannot be read gives no line of its YAML. */
export function locateSite(files: Files, site: Site, column: string): { path: string; line?: number } {
  const { path, keys } = site.yamlPath ? yamlPlaceOf(files, site) : { path: site.file, keys: null };
  const text = files.get(path)?.replaceAll('\r\n', '\n');
  if (keys) return { path, line: text === undefined ? undefined : lineInYaml(text, keys, column) };
  const start = text?.indexOf(site.opening?.replaceAll('\r\n', '\n') ?? '') ?? -1;
  if (start === -1 && site.sharesFile) return { path };
  return {
    path,
    line: lineNumberAt(text ?? '', Math.max(0, start)) + (lineInCode({ ...site, column }) ?? 1) - 1,
  };
}
