import { LineamentError } from '@/engine/base/errors';
import { countBySeverity, type Severity } from '@/engine/base/severity';
import { withoutDefaults } from '@/engine/policy/policy';
import { advanceFeed } from '@/server/automation/follow/feed-record';
import { tellOwners } from '@/server/automation/mail/owner-mail';
import { announceFindings } from '@/server/automation/webhooks/announce-findings';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Services } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { recordFindings } from '@/server/core/findings/record-findings';
import { dropStaged, stageFindings } from '@/server/core/findings/staged-findings';
import { expireDismissals } from '@/server/core/findings/triage';
import { policyOf, revisePolicy } from '@/server/core/policy/catalog-policy';
import { observationEntries } from '@/server/core/report/observation-entries';
import { endScan } from '@/server/core/scans/end-scan';
import { isNewPolicy } from '@/server/core/scans/scan-policies';
import type { ScanHost, ScanProduct } from '@/server/core/scans/scan-protocol';
import { BACK_IN_QUEUE, heldBy, lastGoodScan, removeUnusedBlobs } from '@/server/core/scans/scan-state';
import { scanInThread } from '@/server/core/scans/scan-thread';
import { completeSnapshot, stageSnapshot } from '@/server/core/scans/store-snapshot';
import { SYSTEM } from '@/server/platform/actors';
import { readBlob } from '@/server/platform/blob-store';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { Catalog, Scan } from '@/server/platform/db/generated/client';
import { asJson, storable } from '@/server/platform/db/storable';
import { followHeldReviews } from '@/server/reviews/follow-reviews';
import { reconcile } from '@/server/writeback/reconcile';
import { findingsWithFixUndone } from '@/server/writeback/taken-back';
import { verifyFixes } from '@/server/writeback/verify';
import { failScan } from './fail-scan';
import { startHeartbeat } from './heartbeat';
import { orderFor } from './scan-order';

/** Each of these entries describes many assets. */
const OBSERVED_PER_WRITE = 5;

/**
 * Carries out a claimed scan. Its result is saved whole or not at all, so a failure leaves the findings as they were.
 * Returns the snapshot that it replaced, if it did.
 */
export async function runScan(
  services: Services,
  scan: Scan & { catalog: Catalog },
  shutdown: AbortSignal,
): Promise<string | null> {
  const { id: scanId, catalogId } = scan;
  const { db } = services;
  const log = services.log.child({ scanId, catalogId, attempt: scan.attempts });
  const started = Date.now();
  const end = (outcome: string, details?: object): void =>
    log.info({ outcome, ms: Date.now() - started, ...details }, 'A scan ended');

  log.info('A scan began');
  const heartbeat = startHeartbeat(services, scan, shutdown);
  const host: ScanHost = {
    report: heartbeat.report,
    readBlob: (id) => readBlob(db, id),
    stage: (findings) => stageFindings(db, scan, findings).then(services.giveWay),
  };
  try {
    const previous = await lastGoodScan(db, catalogId);
    const order = await orderFor(services, scan, previous, heartbeat.signal);
    const isWhole = !('changedUrns' in order.source);
    const product = await scanInThread(order, host, heartbeat.signal);
    // Saving would delete the files that hold what is missing.
    if (product.loss && scan.catalog.kind === 'export' && scan.loss !== 'accepted') {
      await db.scan.updateMany({ where: heldBy(scan), data: { loss: 'refused' } });
      throw new LineamentError('refused', `${product.loss} A newer export must hold all of its files.`);
    }
    if (!(await save(services, scan, product, previous, isWhole))) {
      end('dropped');
      return null;
    }
    end('succeeded', { findings: product.findings.length });
    services.wakeWriter(catalogId);
    await followHeldReviews(services, catalogId).catch((err) =>
      log.error({ err }, 'Held reviews could not be judged again'),
    );
    return previous?.snapshotId ?? null;
  } catch (error) {
    const isExpected = error instanceof LineamentError;
    if (shutdown.aborted && !isExpected) {
      await db.scan.updateMany({
        where: heldBy(scan),
        data: { ...BACK_IN_QUEUE, attempts: { decrement: 1 } },
      });
      end('handed back');
      return null;
    }
    const cause = isExpected
      ? storable(error.message)
      : "The scan failed unexpectedly. The console's log has the details.";
    const hasFailed = await failScan(db, scan, cause).catch((unrecorded) => {
      log.error({ err: error }, 'A scan failed');
      throw unrecorded;
    });
    // A scan that was cancelled or removed trips over what went with it, which is no fault.
    if (!isExpected && hasFailed) log.error({ err: error }, 'A scan failed');
    end(hasFailed ? 'failed' : 'dropped', hasFailed ? { cause } : {});
    return null;
  } finally {
    heartbeat.stop();
    services.wakeWriter(catalogId);
    await removeUnusedBlobs(db, catalogId);
    await dropStaged(db, catalogId);
  }
}

/** False if the scan is no longer this attempt's to save. */
async function save(
  { db, policy, giveWay, longTransaction }: Services,
  scan: Scan & { catalog: Catalog },
  product: ScanProduct,
  previous: Scan | null,
  isWhole: boolean,
): Promise<boolean> {
  const { id, catalogId } = scan;
  const snapshot = { ...product.snapshot, catalogId };
  await stageSnapshot(db, snapshot);
  const observed = await observationEntries({ db, giveWay }, catalogId, product.observations);
  return longTransaction(async (tx) => {
    const catalog = await lockCatalog(tx, catalogId);
    // Cancelling and taking over need the same lock, so a scan is saved once or not at all.
    if ((await tx.scan.count({ where: heldBy(scan) })) === 0) return false;
    if (product.adoptedPolicy && catalog.policy === null) {
      const summary = 'Took up the policy that is stored in the catalog';
      await revisePolicy(tx, {
        catalogId,
        summary,
        before: policy,
        after: product.adoptedPolicy,
        actor: SYSTEM,
        reason: null,
      });
    }
    await expireDismissals(tx, catalogId);
    const applied = product.adoptedPolicy ?? policyOf(scan.catalog, { policy });
    const isPolicyNew = await isNewPolicy(tx, catalogId, applied);
    const fixUndoneIds = await findingsWithFixUndone(tx, scan, previous);
    await recordFindings(tx, scan, product, {
      previousId: previous?.id ?? null,
      policy: applied,
      isPolicyNew,
      fixUndoneIds,
    });
    await completeSnapshot(tx, snapshot, previous?.snapshotId ?? null);
    await saveUnchecked(tx, catalogId, product.unchecked);
    for (const batch of batchesOf(observed, OBSERVED_PER_WRITE))
      await recordAudit(tx, catalogId, SYSTEM, batch);
    await announceFindings(tx, catalog, { scanId: id, isFirst: previous === null });
    await tellOwners(tx, catalogId, id);
    await endScan(
      tx,
      { id, catalogId },
      {
        status: 'succeeded',
        progress: 1,
        snapshotId: snapshot.id,
        summary: product.summary,
        counts: await countUnresolved(tx, catalogId),
        ...(isPolicyNew && { policy: asJson(withoutDefaults(applied)) }),
      },
    );
    await advanceFeed(tx, scan, isWhole);
    await verifyFixes(tx, scan);
    await reconcile(tx, scan, product);
    return true;
  });
}

async function countUnresolved(tx: Transaction, catalogId: string): Promise<Record<Severity, number>> {
  const tallies = await tx.findingTally.groupBy({
    by: ['severity'],
    where: { catalogId, status: { in: ['open', 'regressed'] } },
    _sum: { amount: true },
  });
  const counts = countBySeverity([]);
  for (const { severity, _sum } of tallies) counts[severity] = _sum.amount ?? 0;
  return counts;
}

/** Prisma's upsert copies each of thousands of URNs several times, while the transaction holds the connection. */
async function saveUnchecked(
  tx: Transaction,
  catalogId: string,
  unchecked: ScanProduct['unchecked'],
): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "UncheckedAssets"
    SELECT * FROM jsonb_populate_record(NULL::"UncheckedAssets", ${JSON.stringify({ catalogId, ...unchecked })}::jsonb)
    ON CONFLICT ("catalogId") DO UPDATE SET
      "byAnyDetector" = excluded."byAnyDetector", "forPersonalData" = excluded."forPersonalData"`;
}
