import { SCHEDULE } from '@/server/automation/schedule/due-scans';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import type { Transaction } from '@/server/platform/db/database';
import type { Catalog, Scan } from '@/server/platform/db/generated/client';
import { adminsAmong, sendAlert } from './send-alert';

/** Nobody is watching when a scheduled scan fails. All the failures since the last good scan are one occasion. */
export async function alertFailedScan(
  tx: Transaction,
  catalog: Catalog,
  scan: Scan,
  error: string,
): Promise<void> {
  if (scan.actor !== SCHEDULE.name) return;
  const key = `failed after scan ${(await lastGoodScan(tx, catalog.id))?.id ?? 0}`;
  // A limited destination's findings go stale like any other's.
  await sendAlert(tx, catalog, [{ key, isFor: () => true, whoToTell: adminsAmong }], () => ({
    ...{ type: 'scan-failed', at: new Date().toISOString(), error, scanId: scan.id },
  }));
}
