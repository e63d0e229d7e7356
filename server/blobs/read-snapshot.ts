import type { AspectStore } from '@/engine/aspects/store';
import { exportSource } from '@/server/sources/export/export-source';
import { readSources } from '@/server/sources/read-sources';
import type { StoredBlob } from './blob-store';
import { fileOf } from './snapshot';

export async function readSnapshot(snapshot: StoredBlob): Promise<AspectStore> {
  const file = fileOf(snapshot);
  return (await readSources(file.size === 0 ? [] : [exportSource(file)])).store;
}
