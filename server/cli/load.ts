import { buildCatalog } from '@/engine/catalog/build-catalog';
import type { Catalog } from '@/engine/catalog/types';
import { DEFAULT_POLICY, type Policy } from '@/engine/policy/policy';
import { count } from '@/engine/util/prose';
import { openSources } from '@/server/sources/open-sources';
import { type Malformed, readSources } from '@/server/sources/read-sources';
import { warn, withProgressBar } from './terminal';

export async function loadCatalog(
  references: readonly string[],
): Promise<{ catalog: Catalog; malformed: Malformed }> {
  const sources = await openSources(references, process.env.DATAHUB_GMS_TOKEN);
  const { store, malformed } = await withProgressBar((onProgress) => readSources(sources, onProgress));
  if (malformed.count > 0) {
    warn(`Skipped ${count(malformed.count, 'malformed record')}:`);
    for (const { where, reason } of malformed.examples) warn(`  ${where}: ${reason}`);
  }
  return { catalog: buildCatalog(store), malformed };
}

export async function loadPolicy(path: string | undefined): Promise<Policy> {
  // Loaded on demand, so that a scan with no policy does not start the YAML parser.
  return path === undefined ? DEFAULT_POLICY : (await import('./policy-file')).readPolicyFile(path);
}
