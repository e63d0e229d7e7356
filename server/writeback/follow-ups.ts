import { groupBy } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { describeChange } from '@/engine/writeback/change';
import { describeSteps } from '@/engine/writeback/proposals/describe-steps';
import type { Services } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { policyOf } from '@/server/core/policy/catalog-policy';
import { requestScan } from '@/server/core/scans/request-scan';
import { SYSTEM } from '@/server/platform/actors';
import type { Catalog } from '@/server/platform/db/generated/client';
import { applyAutomatically } from './auto-apply';
import { recordScan, storePolicy, withdrawPolicy } from './bookkeeping';
import { reportResults } from './contracts/report-results';
import { startApproval } from './start-approval';
import { release } from './undo';

const RESOLVED = 'Lineament no longer finds this.';
const DISMISSED = 'The finding was dismissed in Lineament.';

/** Queues the writes that follow from scans and decisions. It looks only at state, so it can run at any time. */
export async function planFollowUps(services: Services, catalog: Catalog): Promise<void> {
  const { autoApply, recordScans, storePolicy: storesPolicy } = policyOf(catalog, services).writeBack;
  await closeResolved(services, catalog.id);
  await reportResults(services, catalog);
  if (autoApply.length > 0) await applyAutomatically(services, catalog.id, autoApply);
  if (recordScans) await recordScan(services, catalog);
  await (storesPolicy ? storePolicy(services, catalog) : withdrawPolicy(services, catalog));
}

/** A finding that resolves or is dismissed closes its incident, and takes its warning tag and its property value along. */
async function closeResolved({ db }: Services, catalogId: string): Promise<void> {
  await db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    const writes = await tx.write.findMany({
      where: {
        isReleased: false,
        change: { path: ['lapses'], equals: true },
        approval: {
          catalogId,
          finding: { status: { in: ['resolved', 'dismissed'] }, approvals: { none: { status: 'pending' } } },
        },
      },
      include: { approval: { select: { findingId: true, finding: { select: { status: true } } } } },
      orderBy: { id: 'asc' },
    });
    for (const [findingId, own] of groupBy(writes, ({ approval }) => approval.findingId)) {
      const reason = own[0]?.approval.finding?.status === 'resolved' ? RESOLVED : DISMISSED;
      const changes = await release(tx, catalogId, own, reason);
      if (changes.length === 0) continue;
      await startApproval(tx, {
        ...{ catalogId, findingId, changes },
        kind: 'closing',
        title: describeSteps(
          changes.toReversed().map((change) => ({ ...change, action: describeChange(change) })),
        ),
        fingerprint: `closing ${own.at(-1)?.id}`,
        actor: SYSTEM,
        reason,
      });
    }
  });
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
