import type { AspectStore } from '@/engine/catalog/aspects/store';
import { changedEntitiesSource } from '@/server/sources/datahub/changed-entities';
import { dataHubSource } from '@/server/sources/datahub/datahub-source';
import type { ProjectMemory } from '@/server/sources/dbt/project-memory';
import { sourcesOfFiles } from '@/server/sources/file-sources';
import { openSources } from '@/server/sources/open-sources';
import { MAX_EXAMPLES, type Reading, readSources } from '@/server/sources/read-sources';
import type { Progress, Source } from '@/server/sources/source';
import type { ChangedEntities, ScanHost, WholeSource } from './scan-protocol';
import { fileOf } from './snapshot';

type OnProgress = (progress: Progress) => void;

type ReadOptions = Pick<ScanHost, 'readBlob'> & { memory: ProjectMemory; onProgress?: OnProgress };

export async function readWhole(source: WholeSource, options: ReadOptions): Promise<Reading> {
  return readSources(await open(source, options), options.onProgress);
}

async function open(source: WholeSource, { readBlob, memory }: ReadOptions): Promise<Source[]> {
  if ('connection' in source) return [dataHubSource(source.connection, source)];
  if ('folder' in source) return openSources([source.folder], undefined, { memory });
  const blobs = await Promise.all(source.fileIds.map((id) => readBlob(id)));
  const { exports, projects } = await sourcesOfFiles(blobs.map(fileOf), { memory });
  return [...exports, ...projects];
}

/** Lays what a DataHub now holds of some entities over `store`, which is the last reading of it. */
export async function readChanged(
  { connection, changedUrns, malformedBefore }: ChangedEntities,
  store: AspectStore,
  onProgress: OnProgress,
): Promise<Reading> {
  const { malformed } = await readSources(
    [changedEntitiesSource(connection, changedUrns)],
    onProgress,
    store,
  );
  // From a DataHub, an entity is one record, and a problem is placed by its URN.
  const damaged = [...store.unreadable.values()].filter((names) => names.size > 0);
  const standing = malformedBefore.filter(({ where }) => !changedUrns.includes(where));
  const examples = [...standing, ...malformed.examples].slice(0, MAX_EXAMPLES);
  return { store, malformed: { count: damaged.length + store.lostRecords, examples } };
}
