import { join } from 'node:path';
import { prepareFeed } from '@/server/automation/follow/feed-record';
import type { Services } from '@/server/core/caller';
import { connectionOf } from '@/server/core/catalogs/connection';
import { localChanges } from '@/server/core/catalogs/local-changes';
import { measurementsOf } from '@/server/core/findings/stored-measurement';
import { policyOf } from '@/server/core/policy/catalog-policy';
import { formerPolicies } from '@/server/core/scans/scan-policies';
import type { ScanOrder } from '@/server/core/scans/scan-protocol';
import { summaryOf } from '@/server/core/scans/scan-summary';
import type { Catalog, Scan } from '@/server/platform/db/generated/client';
import { PACKAGE_ROOT } from '@/server/platform/package-root';
import { hasStoredPolicy } from '@/server/writeback/bookkeeping';
import { standingWrites } from '@/server/writeback/reconcile';

/** Gathers what the scan thread needs to know from the database. */
export async function orderFor(
  services: Services,
  scan: Scan & { catalog: Catalog },
  previous: Scan | null,
  signal: AbortSignal,
): Promise<ScanOrder> {
  const { db, policy, home } = services;
  const current = policyOf(scan.catalog, { policy });
  return {
    catalogId: scan.catalogId,
    source: await sourceOf(services, scan, previous, signal),
    baseline: previous?.snapshotId ? { snapshotId: previous.snapshotId } : firstBaseline(scan.catalog),
    earlier: await db.finding.findMany({
      where: { catalogId: scan.catalogId, status: { not: 'resolved' } },
      select: {
        id: true,
        digest: true,
        detector: true,
        asset: true,
        columns: true,
        subjects: true,
        traced: true,
        memory: true,
        firstSeverity: true,
      },
    }),
    policy: current,
    formerPolicies: await formerPolicies(db, scan.catalogId, current),
    adoptsPolicy:
      scan.catalog.kind !== 'demo' &&
      scan.catalog.policy === null &&
      !(await hasStoredPolicy(db, scan.catalogId)),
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
  services: Services,
  scan: Scan & { catalog: Catalog },
  previous: Scan | null,
  signal: AbortSignal,
): Promise<ScanOrder['source']> {
  const { secrets } = services;
  const { catalog, fileIds } = scan;
  if (catalog.kind === 'datahub') {
    const connection = connectionOf(catalog, secrets);
    const changes = await prepareFeed(services, scan, signal);
    if (!changes || !previous) return { connection, withHistory: !previous };
    const { base, changedUrns } = changes;
    const malformedBefore = summaryOf(previous).malformed.examples;
    return { connection: { ...connection, base }, changedUrns, malformedBefore };
  }
  // Read from the package each time, so that a rescan shows what a newer release has planted.
  if (catalog.kind === 'demo') return demoFolder('faulty');
  return { fileIds };
}
