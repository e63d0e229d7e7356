import { LineamentError } from '@/engine/base/errors';
import type { Person } from '@/engine/findings/roster';
import type { AssetDetail } from '@/engine/reports/views/asset-detail';
import type { LineageRequest, LineageView } from '@/engine/reports/views/lineage-view';
import type { ProofView } from '@/engine/reports/views/proof-view';
import type { SearchResult } from '@/engine/reports/views/search';
import type { Caller, InCatalog, Services } from '@/server/core/caller';
import { requireFinding } from '@/server/core/findings/get-finding';
import { detailOf } from '@/server/core/findings/stored-finding';
import { lastGoodScan } from '@/server/core/scans/scan-state';

export async function searchPlaces(
  caller: Caller,
  { catalogId, text }: InCatalog & { text: string },
): Promise<SearchResult> {
  return caller.graph.queries.search(await snapshotOf(caller, catalogId), text);
}

export async function traceLineage(
  caller: Caller,
  { catalogId, ...request }: InCatalog & LineageRequest,
): Promise<LineageView> {
  const view = await caller.graph.queries.lineage(await snapshotOf(caller, catalogId), request);
  if (view) return view;
  throw new LineamentError(
    'not-found',
    `The last scan holds no such ${request.focus.column === null ? 'asset' : 'column'}.`,
  );
}

export async function lightProof(
  caller: Caller,
  { catalogId, id }: InCatalog & { id: string },
): Promise<ProofView> {
  const { finding } = detailOf(await requireFinding(caller.db, catalogId, id));
  return caller.graph.queries.proof(await snapshotOf(caller, catalogId), finding.proof);
}

export async function getAsset(
  caller: Caller,
  { catalogId, urn }: InCatalog & { urn: string },
): Promise<AssetDetail> {
  const asset = await caller.graph.queries.asset(await snapshotOf(caller, catalogId), urn);
  if (asset) return asset;
  throw new LineamentError('not-found', 'The last scan holds no such asset.');
}

export async function searchPeople(
  caller: Caller,
  { catalogId, text }: InCatalog & { text: string },
): Promise<Person[]> {
  return caller.graph.queries.people(await snapshotOf(caller, catalogId), text);
}

export async function snapshotOf({ db }: Services, catalogId: string): Promise<string> {
  const snapshotId = (await lastGoodScan(db, catalogId))?.snapshotId;
  if (snapshotId) return snapshotId;
  throw new LineamentError('not-found', 'This catalog has not been scanned yet.');
}
