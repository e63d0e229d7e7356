import { alertFailedScan } from '@/server/automation/alerts/failed-scan';
import { tryLockCatalog } from '@/server/core/catalogs/lock-catalog';
import { endScan } from '@/server/core/scans/end-scan';
import { heldBy } from '@/server/core/scans/scan-state';
import type { Db } from '@/server/platform/db/database';
import type { Scan } from '@/server/platform/db/generated/client';

/** False if the scan is no longer this attempt's to end. */
export function failScan(db: Db, scan: Scan, error: string): Promise<boolean> {
  const { catalogId } = scan;
  return db.$transaction(async (tx) => {
    const catalog = await tryLockCatalog(tx, catalogId);
    if (!catalog || !(await endScan(tx, { ...heldBy(scan), catalogId }, { status: 'failed', error })))
      return false;
    await alertFailedScan(tx, catalog, scan, error);
    return true;
  });
}
