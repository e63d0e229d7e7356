import { exportSource } from './export/export-source';
import { findExportFiles } from './export/find-files';
import type { Source } from './source';

export function isUrl(reference: string): boolean {
  return /^[a-z][a-z+.-]+:\/\//i.test(reference);
}

/** The sources that `--from` values stand for: DataHub URLs, export files, and folders of them. */
export async function openSources(
  references: readonly string[],
  token: string | undefined,
): Promise<Source[]> {
  const sources: Source[] = [];
  for (const reference of references) {
    if (isUrl(reference)) {
      // Loaded on demand: a scan of files should not pay for starting the GraphQL client.
      const { dataHubSource } = await import('./datahub/datahub-source');
      sources.push(dataHubSource({ url: reference, token }));
    } else {
      sources.push(...(await findExportFiles(reference)).map(exportSource));
    }
  }
  return sources;
}
