import { join } from 'node:path';
import { LineamentError } from '@/engine/errors';
import { countBySeverity } from '@/engine/findings/severity';
import { readBlob, writeBlob } from '@/server/blobs/blob-store';
import { type Services, SYSTEM } from '@/server/caller';
import { connectionOf } from '@/server/catalogs/connection';
import { lockCatalog, tryLockCatalog } from '@/server/catalogs/lock-catalog';
import type { Db } from '@/server/db/database';
import type { Catalog, Prisma, Scan } from '@/server/db/generated/client';
import { storable } from '@/server/db/storable';
import { recordFindings } from '@/server/findings/record-findings';
import { expireDismissals } from '@/server/findings/triage';
import { PACKAGE_ROOT } from '@/server/package-root';
import { policyOf, revisePolicy } from '@/server/policy/catalog-policy';
import { releaseHeldReviews } from '@/server/reviews/saved-reviews';
import type { Progress } from '@/server/sources/source';
import { measurementsOf } from '@/server/warehouse/stored-measurement';
import { hasStoredPolicy } from '@/server/writeback/bookkeeping';
import { localChanges } from '@/server/writeback/local-target';
import { reconcile, standingWrites } from '@/server/writeback/reconcile';
import { verifyFixes } from '@/server/writeback/verify';
import type { ScanOrder, ScanProduct } from './scan-protocol';
import { INTERRUPTED, IS_ACTIVE, lastGoodScan, scanToRepeat } from './scan-state';
import { scanInThread } from './scan-thread';

const HEARTBEAT_MS = 300;

/** Carries out a queued scan. Its result is saved whole or not at all, so a failure leaves the findings as they were. */
export async function runScan(services: Services, scanId: number, shutdown: AbortSignal): Promise<void> {
  const { db, log } = services;
  const claimed = await db.scan.updateMany({
    where: { id: scanId, status: 'queued' },
    data: { status: 'running', heartbeatAt: new Date() },
  });
  const scan =
    claimed.count === 1
      ? await db.scan.findUnique({ where: { id: scanId }, include: { catalog: true } })
      : null;
  if (!scan) return;

  const heartbeat = startHeartbeat(services, scanId, shutdown);
  try {
    const previous = await lastGoodScan(db, scan.catalogId);
    const product = await scanInThread(
      await orderFor(services, scan, previous),
      heartbeat.report,
      heartbeat.signal,
    );
    heartbeat.report({ label: 'Saving the findings', fraction: 0.95 });
    await save(services, scan, product);
    services.wakeWriter(scan.catalogId);
    // Not awaited, since the graph's thread may be busy.
    services.graph.forget(previous?.snapshotId).catch(() => {});
    await releaseHeldReviews(services, scan.catalogId, scanId).catch((err) =>
      log.error({ err, scanId }, 'Held reviews could not be judged again'),
    );
  } catch (error) {
    const isExpected = error instanceof LineamentError;
    if (!isExpected && !heartbeat.signal.aborted) log.error({ err: error, scanId }, 'A scan failed');
    const message = isExpected
      ? storable(error.message)
      : "The scan failed unexpectedly. The console's log has the details.";
    await db.scan.updateMany({
      where: { id: scanId, status: 'running' },
      data: { status: 'failed', error: shutdown.aborted ? INTERRUPTED : message, finishedAt: new Date() },
    });
  } finally {
    heartbeat.stop();
    services.wakeWriter(scan.catalogId);
    await removeUnusedBlobs(db, scan.catalogId);
  }
}

interface Heartbeat {
  /** Aborts when the scan is cancelled or removed, from any process, or when the console shuts down. */
  signal: AbortSignal;
  report(progress: Progress): void;
  stop(): void;
}

function startHeartbeat({ db, log }: Services, scanId: number, shutdown: AbortSignal): Heartbeat {
  const cancelled = new AbortController();
  let latest: Progress = { label: 'Starting', fraction: 0 };
  const beat = async (): Promise<void> => {
    try {
      const data = { progress: latest.fraction, activity: storable(latest.label), heartbeatAt: new Date() };
      const { count } = await db.scan.updateMany({ where: { id: scanId, status: 'running' }, data });
      if (count === 0 || shutdown.aborted) cancelled.abort();
    } catch (error) {
      log.warn({ err: error, scanId }, 'Could not record the progress of a scan');
    }
    if (!cancelled.signal.aborted) timer.refresh();
  };
  const timer = setTimeout(beat, HEARTBEAT_MS);
  return {
    signal: cancelled.signal,
    report(progress) {
      latest = progress;
    },
    stop() {
      cancelled.abort();
      clearTimeout(timer);
    },
  };
}

async function orderFor(
  { db, secrets, policy, home }: Services,
  scan: Scan & { catalog: Catalog },
  previous: Scan | null,
): Promise<ScanOrder> {
  return {
    source: await sourceOf(scan, { db, secrets }),
    baseline: previous?.snapshotId ? await readBlob(db, previous.snapshotId) : firstBaseline(scan.catalog),
    earlier: await db.finding.findMany({
      where: { catalogId: scan.catalogId, status: { not: 'resolved' } },
      select: {
        id: true,
        detector: true,
        asset: true,
        columns: true,
        subjects: true,
        traced: true,
        memory: true,
      },
    }),
    policy: policyOf(scan.catalog, { policy }),
    adoptsPolicy: scan.catalog.policy === null && !(await hasStoredPolicy(db, scan.catalogId)),
    measurements: await measurementsOf(db, scan.catalogId),
    writes: await standingWrites(db, scan),
    changes: await localChanges(db, scan.catalogId),
    home,
  };
}

function demoFolder(variant: 'healthy' | 'faulty'): { folder: string } {
  return { folder: join(PACKAGE_ROOT, 'demo', 'catalogs', variant) };
}

/** Only the demo has a past before its first scan. */
function firstBaseline({ kind }: Catalog): ScanOrder['baseline'] {
  return kind === 'demo' ? demoFolder('healthy') : null;
}

async function sourceOf(
  { catalog, fileIds }: Scan & { catalog: Catalog },
  { db, secrets }: Pick<Services, 'db' | 'secrets'>,
): Promise<ScanOrder['source']> {
  if (catalog.kind === 'datahub') return { connection: connectionOf(catalog, secrets) };
  // Read from the package each time, so that a rescan shows what a newer release has planted.
  if (catalog.kind === 'demo') return demoFolder('faulty');
  return { files: await Promise.all(fileIds.map((id) => readBlob(db, id))) };
}

async function save({ db, policy }: Services, scan: Scan, product: ScanProduct): Promise<void> {
  const { id, catalogId } = scan;
  const snapshotId = await writeBlob(db, { name: 'snapshot', catalogId }, product.snapshot);
  await db.$transaction(async (tx) => {
    const catalog = await lockCatalog(tx, catalogId);
    // Cancelling takes the same lock, so a scan is either cancelled or saved.
    if ((await tx.scan.count({ where: { id, status: 'running' } })) === 0) return;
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
    await recordFindings(tx, scan, product);
    await verifyFixes(tx, scan);
    await reconcile(tx, scan, product);
    const unresolved = await tx.finding.findMany({
      where: { catalogId, status: { in: ['open', 'regressed'] } },
      select: { severity: true },
    });
    await tx.scan.update({
      where: { id },
      data: {
        status: 'succeeded',
        progress: 1,
        finishedAt: new Date(),
        snapshotId,
        summary: product.summary as unknown as Prisma.InputJsonObject,
        counts: countBySeverity(unresolved),
      },
    });
  });
}

/** Keeps what the graph and the next scan need. */
function removeUnusedBlobs(db: Db, catalogId: string): Promise<void> {
  return db.$transaction(async (tx) => {
    if (!(await tryLockCatalog(tx, catalogId))) return;
    if ((await tx.scan.count({ where: { catalogId, ...IS_ACTIVE } })) > 0) return;
    const keeper = await scanToRepeat(tx, catalogId);
    await tx.blob.deleteMany({
      where: { catalogId, id: { notIn: [...(keeper?.fileIds ?? []), keeper?.snapshotId ?? ''] } },
    });
  });
}
