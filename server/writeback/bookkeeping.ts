import { digestOf } from '@/engine/base/digest';
import { POLICY_URN, policyProperties } from '@/engine/policy/stored-policy';
import { describeChange, type Fact } from '@/engine/writeback/change';
import type { Services } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { sharedPolicy } from '@/server/core/policy/share-policy';
import { lastNotableScan } from '@/server/core/scans/scan-state';
import { countsOf, summaryOf } from '@/server/core/scans/scan-summary';
import { SYSTEM } from '@/server/platform/actors';
import type { Db } from '@/server/platform/db/database';
import type { Catalog } from '@/server/platform/db/generated/client';
import { startApproval } from './start-approval';
import { trackRecords } from './track-record';

export async function recordScan(services: Services, catalog: Catalog): Promise<void> {
  const scan = await lastNotableScan(services.db, catalog.id);
  if (!scan?.finishedAt) return;
  const { size, notChecked } = summaryOf(scan);
  const figures = {
    ...size,
    ...countsOf(scan),
    notChecked: notChecked.length,
    startedBy: scan.actor,
  };
  await keep(services, catalog.id, 'The policy records each scan.', {
    kind: 'scan-record',
    entity: `urn:li:dataProcessInstance:lineament-${digestOf(`${catalog.id} ${scan.id}`).slice(0, 24)}`,
    name: `Lineament scan of ${scan.finishedAt.toISOString()}`,
    time: scan.finishedAt.getTime(),
    properties: Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, String(value)])),
  });
}

export async function storePolicy(services: Services, catalog: Catalog): Promise<void> {
  const properties = policyProperties(
    await sharedPolicy(services, catalog),
    await trackRecords(services, catalog.id),
  );
  await keep(services, catalog.id, 'The policy is kept in the catalog.', {
    kind: 'stored-policy',
    entity: POLICY_URN,
    properties,
  });
}

/** A policy that is no longer kept current would go on deciding what CI reports. */
export async function withdrawPolicy(services: Services, catalog: Catalog): Promise<void> {
  if (!(await hasStoredPolicy(services.db, catalog.id))) return;
  const fact = { kind: 'stored-policy', entity: POLICY_URN, properties: {} } as const;
  await keep(services, catalog.id, 'The policy is no longer kept in the catalog.', fact, false);
}

export async function hasStoredPolicy(db: Db, catalogId: string): Promise<boolean> {
  const where = { catalogId, kind: 'bookkeeping', fingerprint: { startsWith: 'stored-policy ' } } as const;
  return (await db.approval.count({ where })) > 0;
}

/** Queues a fact unless it is the last of its kind that was queued. If that one failed, a person retries it. */
async function keep(
  { db }: Services,
  catalogId: string,
  reason: string,
  fact: Fact,
  want = true,
): Promise<void> {
  const change = { fact, want, subject: 'The catalog' };
  const digest = digestOf(JSON.stringify(fact));
  await db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    const last = await tx.approval.findFirst({
      where: { catalogId, kind: 'bookkeeping', fingerprint: { startsWith: `${fact.kind} ` } },
      orderBy: { id: 'desc' },
    });
    // One at a time, so that an older state never lands after a newer one.
    if (last?.status === 'pending' || last?.fingerprint.endsWith(digest)) return;
    if (last) await tx.write.updateMany({ where: { approvalId: last.id }, data: { isReleased: true } });
    await startApproval(tx, {
      ...{ catalogId, reason },
      findingId: null,
      kind: 'bookkeeping',
      title: describeChange(change),
      fingerprint: `${fact.kind} ${last?.id ?? 0} ${digest}`,
      actor: SYSTEM,
      changes: [change],
    });
  });
}
