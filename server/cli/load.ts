import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import type { Catalog } from '@/engine/catalog/types';
import { LineamentError, messageOf } from '@/engine/errors';
import { DEFAULT_POLICY, type Policy, parsePolicy } from '@/engine/policy/policy';
import { count } from '@/engine/util/prose';
import { explainFileError } from '@/server/file-errors';
import { toUtf8 } from '@/server/sources/export/decode';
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
  if (path === undefined) return DEFAULT_POLICY;
  const bytes = await readFile(path).catch((error) => explainFileError(path, error));
  const { parse } = await import('yaml');
  let value: unknown;
  try {
    // JSON is YAML, so one parser reads both.
    value = parse(
      new TextDecoder('utf-8', { fatal: true }).decode(await buffer(toUtf8(Readable.from([bytes])))),
    );
  } catch (error) {
    throw new LineamentError('bad-input', `${path} is not YAML or JSON: ${messageOf(error)}`);
  }
  return parsePolicy(value, path);
}
