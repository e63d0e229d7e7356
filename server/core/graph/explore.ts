import { LineamentError } from '@/engine/base/errors';
import type { AssetDetail } from '@/engine/reports/views/asset-detail';
import type { LineageRequest, LineageView } from '@/engine/reports/views/lineage-view';
import type { ProofView } from '@/engine/reports/views/proof-view';
import type { Caller, InCatalog, Services } from '@/server/core/caller';
import { requireFinding } from '@/server/core/findings/get-finding';
import { detailOf } from '@/server/core/findings/stored-finding';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import type { ViewInput, ViewName, ViewResult } from './graph-worker';

/** Asks the graph thread about a catalog, as its last good scan saw it. */
export async function askGraph<Name extends ViewName>(
  services: Services,
  catalogId: string,
  name: Name,
  input: ViewInput<Name>,
): Promise<ViewResult<Name>> {
  return services.graph.ask(await snapshotOf(services, catalogId), name, input);
}

export async function traceLineage(
  caller: Caller,
  { catalogId, ...request }: InCatalog & LineageRequest,
): Promise<LineageView> {
  const view = await askGraph(caller, catalogId, 'lineage', request);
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
  return askGraph(caller, catalogId, 'proof', finding.proof);
}

export async function getAsset(
  caller: Caller,
  { catalogId, urn }: InCatalog & { urn: string },
): Promise<AssetDetail> {
  const asset = await askGraph(caller, catalogId, 'asset', urn);
  if (asset) return asset;
  throw new LineamentError('not-found', 'The last scan holds no such asset.');
}

export async function snapshotOf({ db }: Services, catalogId: string): Promise<string> {
  const snapshotId = (await lastGoodScan(db, catalogId))?.snapshotId;
  if (snapshotId) return snapshotId;
  throw new LineamentError('not-found', 'This catalog has not been scanned yet.');
}
