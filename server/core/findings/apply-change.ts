import type { Actor } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { EventKind, Prisma } from '@/server/platform/db/generated/client';

/** A text, or an expression over the changed row. */
type Words = string | Prisma.Sql;

export interface Change {
  catalogId: string;
  set: Prisma.Sql;
  where: Prisma.Sql;
  event: EventKind;
  note?: Words;
  /** Follows the finding's title in the audit trail. */
  suffix?: Words;
}

/** The change, its history and its audit entry are one statement, so none happens without the others. */
export function applyChange(
  db: Db | Transaction,
  actor: Actor,
  { catalogId, set, where, event, note, suffix = '' }: Change,
): Promise<number> {
  return db.$executeRaw`
    WITH changed AS (UPDATE "Finding" SET ${set} WHERE "catalogId" = ${catalogId} AND ${where}
      RETURNING id, "dueAt", (headline ->> 'title') || ${suffix}::text AS summary, ${note ?? null}::text AS note),
    audited AS (
      INSERT INTO "AuditEntry" ("catalogId", actor, action, summary, reason, "policyVersion", "findingId")
      SELECT c.id, ${actor.name}, ${event}, summary, note, c."policyVersion", changed.id
      FROM changed, "Catalog" c WHERE c.id = ${catalogId})
    INSERT INTO "FindingEvent" ("catalogId", "findingId", kind, actor, note, "dueAt")
    SELECT ${catalogId}, id, ${event}::"EventKind", ${actor.name}, note, "dueAt" FROM changed`;
}
