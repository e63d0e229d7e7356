import type { Actor } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { EventKind } from '@/server/platform/db/generated/client';
import { asJson } from '@/server/platform/db/storable';

/** What became of one write. The trail lists these under their approval. */
export const WRITE_ACTIONS = ['sent', 'confirmed', 'unneeded', 'failed'] as const;

export type AuditAction =
  | (typeof WRITE_ACTIONS)[number]
  | Extract<EventKind, 'dismissed' | 'expired' | 'reopened' | 'accepted' | 'assigned' | 'unassigned'>
  | 'approved'
  | 'undone'
  | 'closed'
  | 'recorded'
  | 'retried'
  | 'verified'
  | 'ineffective'
  | 'regressed'
  | 'policy'
  | 'connection'
  | 'measured'
  | 'unmeasured'
  | 'reviewed'
  | 'overridden'
  | 'built'
  | 'triaged'
  | 'automation';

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
      data: batch.map(({ receipt, ...draft }) => ({
        ...{ ...draft, catalogId, policyVersion },
        actor: actor.name,
        receipt: receipt && asJson(receipt),
      })),
    });
  }
}
