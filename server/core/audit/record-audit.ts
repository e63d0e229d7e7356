import type { AuditAction } from '@/engine/reports/audit-labels';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { Actor } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Catalog } from '@/server/platform/db/generated/client';
import { storableJson } from '@/server/platform/db/storable';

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

/**
 * Takes the transaction of the change itself, so that neither is saved without the other.
 * Appending locks the catalog. To avoid a deadlock, a transaction that writes anything else first locks it sooner.
 */
export async function recordAudit(
  tx: Transaction,
  catalogId: string,
  actor: Pick<Actor, 'name'>,
  drafts: readonly AuditDraft[],
): Promise<void> {
  // Prisma's createMany takes several times as long to build this statement as Postgres takes to run it.
  for (const batch of batchesOf(drafts)) {
    await tx.$executeRaw`
      INSERT INTO "AuditEntry" ("catalogId", actor, "policyVersion", action, summary, reason, "findingId", "approvalId", receipt)
      SELECT ${catalogId}, ${actor.name},
        (SELECT "policyVersion" FROM "Catalog" WHERE id = ${catalogId}),
        action, summary, reason, "findingId", "approvalId", receipt
      FROM jsonb_populate_recordset(NULL::"AuditEntry", ${storableJson(batch)}::jsonb)`;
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
