import { dirname } from 'node:path';
import { groupBy, uniqueBy } from '@/engine/base/collections';
import { artifactKindOf, dbtSource, type ProjectOptions } from './dbt/dbt-source';
import { type ExportFile, exportSource } from './export/export-source';
import type { Source } from './source';

/** Tells exports from dbt artifacts by their content. The artifacts in one folder are one project. */
export async function sourcesOfFiles(
  files: readonly ExportFile[],
  options?: ProjectOptions,
): Promise<{ exports: Source[]; projects: Source[] }> {
  const exports: Source[] = [];
  const artifacts: [string, ExportFile][] = [];
  for (const file of files) {
    const kind = await artifactKindOf(file);
    if (kind === null) exports.push(exportSource(file));
    else artifacts.push([kind, file]);
  }
  const folders = groupBy(
    uniqueBy(artifacts, ([, { name }]) => name),
    ([, { name }]) => dirname(name),
  );
  return { exports, projects: [...folders.values()].map((project) => dbtSource(project, options)) };
}
