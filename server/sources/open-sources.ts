import type { HistoryOptions } from './datahub/datahub-source';
import type { ProjectOptions } from './dbt/dbt-source';
import { sourcesOfFiles } from './file-sources';
import { findFiles } from './find-files';
import type { Source } from './source';

export type SourceOptions = ProjectOptions & HistoryOptions;

export function isUrl(reference: string): boolean {
  return /^[a-z][a-z+.-]+:\/\//i.test(reference);
}

/** The sources that `--from` values stand for. dbt projects come last, since they are laid over the rest. */
export async function openSources(
  references: readonly string[],
  token: string | undefined,
  options?: SourceOptions,
): Promise<Source[]> {
  const sources: Source[] = [];
  const projects: Source[] = [];
  for (const reference of references) {
    if (isUrl(reference)) {
      // Loaded on demand: a scan of files should not pay for starting the GraphQL client.
      const { dataHubSource } = await import('./datahub/datahub-source');
      sources.push(dataHubSource({ url: reference, token }, options));
    } else {
      const found = await sourcesOfFiles(await findFiles(reference), options);
      sources.push(...found.exports);
      projects.push(...found.projects);
    }
  }
  return [...sources, ...projects];
}
