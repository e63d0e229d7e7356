import { type AuditAction, UNCONFIRMED_LABELS } from '@/engine/reports/audit-labels';
import type { Caller } from '@/server/core/caller';
import { expireDismissals } from '@/server/core/findings/triage';
import { authorize } from '@/server/platform/authorize';
import type { Db } from '@/server/platform/db/database';
import { type AuditEntry, Prisma, type WriteStatus } from '@/server/platform/db/generated/client';
import { WRITE_ACTIONS } from './record-audit';

/** Detail that an export holds, and that the list of the trail leaves out. */
const UNLISTED_ACTIONS: AuditAction[] = [...WRITE_ACTIONS, 'tracked', 'observed'];

export const IS_LISTED = Prisma.sql`action <> ALL(${UNLISTED_ACTIONS}::text[])`;
export const IS_WRITE = Prisma.sql`action = ANY(${WRITE_ACTIONS}::text[])`;

export interface AuditLine extends Omit<AuditEntry, 'at' | 'action' | 'receipt'> {
  at: string;
  action: AuditAction;
  /** For an entry that asks for writes: how far they have got by now. */
  writes: WriteStatus | null;
  receipt?: unknown;
}

interface AuditQuery {
  catalogId: string;
  /** A condition on the columns of `entry`, which are those of an `AuditLine`. */
  where: Prisma.Sql;
  order: 'ASC' | 'DESC';
  limit: number;
}

/** Comes before any reading. The trail of the team, or of a removed catalog, is for an admin in person. */
export async function openTrail({ db, actor }: Caller, catalogId: string): Promise<void> {
  if ((await db.catalog.count({ where: { id: catalogId } })) === 0) authorize(actor, 'administer');
  await expireDismissals(db, catalogId);
}

/** A catalog's entries as `entry`, for a FROM clause. */
export function entriesOf(catalogId: string): Prisma.Sql {
  return Prisma.sql`(
    SELECT stored.*, CASE
      WHEN "approvalId" IS NULL OR action <> ALL(${Object.keys(UNCONFIRMED_LABELS)}::text[]) THEN NULL
      WHEN removed.id IS NULL THEN (SELECT status::text FROM "Approval" WHERE id = "approvalId")
      WHEN "approvalId" = ANY(removed."unconfirmedApprovals") THEN 'failed'
      ELSE 'confirmed' END AS writes
    FROM "AuditEntry" stored LEFT JOIN "RemovedCatalog" removed ON removed.id = stored."catalogId"
    WHERE stored."catalogId" = ${catalogId}) AS entry`;
}

export async function queryAudit(
  db: Db,
  { catalogId, where, order, limit }: AuditQuery,
): Promise<AuditLine[]> {
  const rows = await db.$queryRaw<
    (Omit<AuditLine, 'at' | 'receipt'> & { at: Date; receipt: string | null })[]
  >`
    SELECT position, id, "catalogId", at, actor, action, summary, reason, "policyVersion", "findingId", "approvalId",
      receipt::text, writes, "previousHash", hash
    FROM ${entriesOf(catalogId)} WHERE ${where} ORDER BY position ${Prisma.raw(order)} LIMIT ${limit}`;
  return rows.map((row) => ({
    ...row,
    at: row.at.toISOString(),
    receipt: JSON.parse(row.receipt ?? 'null'),
  }));
}
