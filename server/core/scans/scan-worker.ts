import { getHeapStatistics } from 'node:v8';
import { parentPort } from 'node:worker_threads';
import { LineamentError } from '@/engine/base/errors';
import { createSummarizer } from '@/engine/catalog/asset-summary';
import { lineageCoverage, lineageDepthOf } from '@/engine/catalog/graph/lineage-coverage';
import type { Catalog } from '@/engine/catalog/types';
import { ownResults } from '@/engine/contracts/results';
import { withPredecessors } from '@/engine/findings/predecessors';
import { rosterOf } from '@/engine/findings/roster';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { findUnfixed } from '@/engine/scan/former-policies';
import { type ScanInput, scan } from '@/engine/scan/scan';
import { describeLoss } from '@/engine/scan/source-gaps';
import { layOverStore } from '@/engine/writeback/overlay';
import { proposalOf } from '@/engine/writeback/proposals/proposal';
import { idsWhere } from '@/engine/writeback/reconcile';
import { toScannedFinding, withDigest } from '@/server/core/findings/stored-finding';
import { storableCopy } from '@/server/platform/db/storable';
import type { Progress } from '@/server/sources/source';
import { assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { readChanged, readWhole } from './read-source';
import type { ScanMessage, ScanOrder, ScanProduct } from './scan-protocol';
import { packSnapshot, readSnapshot } from './snapshot';
import { uncheckedIn } from './unchecked-assets';

const READING_SHARE = 0.65;
const PARSING_SHARE = 0.25;
const MAX_EXAMPLES = 25;

const send = (message: ScanMessage): void => parentPort?.postMessage(message);
const report = (label: string, fraction: number): void =>
  send({ type: 'progress', progress: { label, fraction } });

async function loadBaseline(baseline: NonNullable<ScanOrder['baseline']>, home: string): Promise<Catalog> {
  const store = 'folder' in baseline ? (await readWhole(baseline)).store : await readSnapshot(baseline);
  takeStoredPolicy(store);
  return assembleCatalog(store, { home });
}

async function carryOut(order: ScanOrder): Promise<ScanProduct> {
  const { source, baseline, earlier, home } = order;
  // First, so that the baseline's raw aspects are freed before the new ones are read.
  const before = baseline && (await loadBaseline(baseline, home));
  const onProgress = ({ label, fraction }: Progress): void => report(label, fraction * READING_SHARE);
  const { store, malformed } =
    'changedUrns' in source && baseline && 'chunks' in baseline
      ? await readChanged(source, await readSnapshot(baseline), onProgress)
      : await readWhole(source, onProgress);

  report('Resolving lineage', READING_SHARE);
  const snapshot = packSnapshot(store);
  const absorbedChangeIds = idsWhere(true, order.changes, store.entities);
  layOverStore(store, order.changes);
  const lostWriteIds = idsWhere(false, order.writes, store.entities);
  const storedPolicy = takeStoredPolicy(store);
  const stored = order.adoptsPolicy ? storedPolicy() : null;
  // Whoever can edit the catalog must not be able to make this console write to it.
  const adoptedPolicy = stored && { ...stored, writeBack: order.policy.writeBack };
  const policy = adoptedPolicy ?? order.policy;
  const catalog = await assembleCatalog(store, {
    home,
    onProgress: ({ label, fraction }) => report(label, READING_SHARE + fraction * PARSING_SHARE),
  });

  report('Running the detectors', READING_SHARE + PARSING_SHARE);
  const input: ScanInput = {
    catalog,
    policy,
    baseline: before,
    measurements: order.measurements,
    earlier,
    strandedIds: earlier
      .filter(({ asset }) => catalog.byUrn.get(asset)?.presence !== 'live')
      .map(({ id }) => id),
    firstSeverities: new Map(
      earlier.flatMap(({ id, firstSeverity }) => (firstSeverity ? [[id, firstSeverity]] : [])),
    ),
  };
  const { findings, setAside, fixes, notChecked, wasChecked } = scan(input);
  const hasLostLineage = (urn: string): boolean => {
    const asset = catalog.byUrn.get(urn);
    return asset?.presence === 'live' && lineageDepthOf(catalog, asset) === 'table';
  };
  const summarize = createSummarizer(catalog);
  const roster = rosterOf(store);
  const reasons = new Map(setAside.map(({ finding, ...why }) => [finding.id, why]));
  const reported = withPredecessors([...findings, ...setAside.map(({ finding }) => finding)], earlier);
  const reportedIds = new Set(reported.flatMap(({ id, aliasIds }) => [id, ...aliasIds]));
  const recheckedIds = earlier
    .filter(
      ({ detector, subjects, traced }) =>
        subjects.every((urn) => wasChecked(detector, urn)) && !traced.some(hasLostLineage),
    )
    .map(({ id }) => id);
  // Rechecked or not, since a new policy can stop the check itself, as when a model's label is removed.
  const vanishedIds = new Set(earlier.map(({ id }) => id).filter((id) => !reportedIds.has(id)));
  const found = [
    ...reported.map((finding) => ({
      finding,
      fix: fixes.get(finding.id),
      setAside: reasons.get(finding.id) ?? null,
      scanId: null,
    })),
    ...findUnfixed(input, order.formerPolicies, vanishedIds).filter(
      ({ finding }) => !reportedIds.has(finding.id),
    ),
  ];
  return {
    findings: found.map(({ finding, fix, setAside, scanId }) =>
      withDigest(
        storableCopy({
          ...toScannedFinding(finding, catalog, summarize),
          proposal: proposalOf(finding, fix?.(roster) ?? {}, catalog, summarize),
          setAside,
          policyScanId: scanId,
        }),
      ),
    ),
    recheckedIds,
    summary: storableCopy({
      size: catalog.size,
      assets: catalog.assets.filter(({ presence }) => presence === 'live').length,
      coverage: lineageCoverage(catalog),
      malformed,
      contracts: ownResults(catalog),
      notChecked: notChecked.map(({ detector, reason, assets }) => ({
        detector,
        reason,
        count: assets.length,
        models: assets.filter((urn) => catalog.byUrn.get(urn)?.kind === 'model'),
        examples: assets
          .slice(0, MAX_EXAMPLES)
          .flatMap((urn) => catalog.byUrn.get(urn) ?? [])
          .map(summarize),
      })),
    }),
    loss: describeLoss(catalog, before),
    unchecked: storableCopy(uncheckedIn(notChecked)),
    snapshot,
    adoptedPolicy,
    absorbedChangeIds,
    lostWriteIds,
  };
}

parentPort?.on('message', async (order: ScanOrder) => {
  const heapBytes = (): number => getHeapStatistics().total_heap_size;
  try {
    send({ type: 'done', product: await carryOut(order), heapBytes: heapBytes() });
  } catch (error) {
    if (!(error instanceof LineamentError)) throw error;
    send({ type: 'refused', code: error.code, message: error.message, heapBytes: heapBytes() });
  }
});
