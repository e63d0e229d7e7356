import { LineamentError } from '@/engine/base/errors';
import type { Services } from '@/server/core/caller';
import { policyOf } from '@/server/core/policy/catalog-policy';
import { requestScan } from '@/server/core/scans/request-scan';
import { SYSTEM } from '@/server/platform/actors';
import type { Catalog } from '@/server/platform/db/generated/client';
import { applyAutomatically } from './auto-apply';
import { recordScan, storePolicy, withdrawPolicy } from './bookkeeping';
import { reportResults } from './contracts/report-results';
import { followFindings } from './incidents';

/** Queues the writes that follow from scans and decisions. It looks only at state, so it can run at any time. */
export async function planFollowUps(services: Services, catalog: Catalog): Promise<void> {
  const { autoApply, recordScans, storePolicy: storesPolicy } = policyOf(catalog, services).writeBack;
  await followFindings(services.db, catalog.id);
  await reportResults(services, catalog);
  if (autoApply.length > 0) await applyAutomatically(services, catalog.id, autoApply);
  if (recordScans) await recordScan(services, catalog);
  await (storesPolicy ? storePolicy(services, catalog) : withdrawPolicy(services, catalog));
}

/** A fix is done when the detector is silent on a fresh read. One scan serves all that was written before it. */
export async function rescanIfChanged(services: Services, catalogId: string): Promise<void> {
  const { db } = services;
  const { changedAt } = await db.catalog.findUniqueOrThrow({ where: { id: catalogId } });
  if (!changedAt || (await db.scan.count({ where: { catalogId, queuedAt: { gte: changedAt } } })) > 0) return;
  try {
    await requestScan({ ...services, actor: SYSTEM }, { catalogId, isFollowUp: true });
  } catch (error) {
    // The scan that is running wakes the writer when it ends.
    if (!(error instanceof LineamentError && error.code === 'conflict')) throw error;
  }
}
