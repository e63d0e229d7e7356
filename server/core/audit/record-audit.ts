import type { AuditAction } from '@/engine/reports/audit-labels';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { Actor } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Catalog } from '@/server/platform/db/generated/client';
import { asJson, storable } from '@/server/platform/db/storable';

/** What became of one write. The trail lists these under their approval. */
export const WRITE_ACTIONS = ['sent', 'confirmed', 'unneeded', 'failed'] as const;

export interface AuditDraft {
  action: AuditAction;
  summary: string;
  reason?: string | null;
  findingId?: string | null;
  approvalId?: number;
  receipt?: object;
}

/** Takes the transaction of the change itself, so that neither is saved without the other. */
export async function recordAudit(
  tx: Transaction,
  catalogId: string,
  actor: Pick<Actor, 'name'>,
  drafts: readonly AuditDraft[],
): Promise<void> {
  if (drafts.length === 0) return;
  const { policyVersion } = await tx.catalog.findUniqueOrThrow({
    where: { id: catalogId },
    select: { policyVersion: true },
  });
  for (const batch of batchesOf(drafts)) {
    await tx.auditEntry.createMany({
      data: batch.map(({ summary, reason, receipt, ...draft }) => ({
        ...{ ...draft, catalogId, policyVersion },
        actor: actor.name,
        summary: storable(summary),
        reason: reason && storable(reason),
        receipt: receipt && asJson(receipt),
      })),
    });
  }
}

/** Makes a change under the catalog's lock, and saves the entry that it returns. Null means that nothing changed. */
export function changeCatalog(
  { db, actor }: { db: Db; actor: Actor },
  catalogId: string,
  change: (tx: Transaction, catalog: Catalog) => Promise<AuditDraft | null>,
): Promise<void> {
  return db.$transaction(async (tx) => {
    const draft = await change(tx, await lockCatalog(tx, catalogId));
    if (draft) await recordAudit(tx, catalogId, actor, [draft]);
  });
}
