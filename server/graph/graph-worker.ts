import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Policy } from '@/engine/policy/policy';
import { assetDetail } from '@/engine/views/asset-detail';
import { type Atlas, createAtlas } from '@/engine/views/atlas';
import { lineageView } from '@/engine/views/lineage-view';
import { proofView } from '@/engine/views/proof-view';
import { searchCatalog } from '@/engine/views/search';
import type { StoredBlob } from '@/server/blobs/blob-store';
import { loadSnapshot } from '@/server/blobs/snapshot';

export interface GraphSettings {
  policy: Policy;
  home: string;
}

export interface GraphHost {
  readSnapshot(snapshotId: string): Promise<StoredBlob>;
}

const MOST_LOADED = 3;
const { policy, home }: GraphSettings = workerData;
/** Least recently used first. */
const loaded = new Map<string, Promise<Atlas>>();

function atlasOf(snapshotId: string): Promise<Atlas> {
  const atlas = loaded.get(snapshotId) ?? load(snapshotId);
  loaded.delete(snapshotId);
  loaded.set(snapshotId, atlas);
  for (const stale of [...loaded.keys()].slice(0, -MOST_LOADED)) loaded.delete(stale);
  return atlas;
}

async function load(snapshotId: string): Promise<Atlas> {
  try {
    return createAtlas(await loadSnapshot(await host.readSnapshot(snapshotId), home), policy);
  } catch (error) {
    loaded.delete(snapshotId);
    throw error;
  }
}

function onSnapshot<Input, Output>(view: (atlas: Atlas, input: Input) => Output) {
  return async (snapshotId: string, input: Input): Promise<Output> => view(await atlasOf(snapshotId), input);
}

const queries = {
  asset: onSnapshot(assetDetail),
  lineage: onSnapshot(lineageView),
  proof: onSnapshot(proofView),
  search: onSnapshot(searchCatalog),
  async forget(snapshotId: string): Promise<void> {
    loaded.delete(snapshotId);
  },
};

export type GraphQueries = typeof queries;

const host: GraphHost = createBirpc<GraphHost, GraphQueries>(queries, {
  post: (message) => parentPort?.postMessage(message),
  on: (receive) => parentPort?.on('message', receive),
  timeout: -1,
});
