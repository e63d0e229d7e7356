import {
  AUDIT_LABELS,
  type AuditAction,
  auditLabel,
  UNCONFIRMED_LABELS,
} from '@/engine/reports/audit-labels';
import { Prisma, WriteStatus } from '@/server/platform/db/generated/client';
import { WRITE_ACTIONS } from './record-audit';

const ACTIONS = Object.keys(AUDIT_LABELS) as AuditAction[];

/** For `queryAudit`: entries that hold every word, in their own text, in their label, or in one of their writes. */
export function matchingSearch(search: string): Prisma.Sql {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return Prisma.join([Prisma.sql`true`, ...words.map(matchingWord)], ' AND ');
}

function matchingWord(word: string): Prisma.Sql {
  const pattern = `%${word.replace(/[\\%_]/g, '\\$&')}%`;
  return Prisma.sql`(
    concat_ws(' ', actor, summary, reason, "findingId") ILIKE ${pattern}
    OR action = ANY(${actionsNamed(word)}::text[])
    OR action || ' ' || writes = ANY(${statesNamed(word)}::text[])
    OR "approvalId" IS NOT NULL AND EXISTS (
      SELECT FROM "AuditEntry" other WHERE other."approvalId" = entry."approvalId" AND (
        other.summary ILIKE ${pattern}
        OR entry.writes IS NOT NULL AND other.action = ANY(${WRITE_ACTIONS}::text[])
          AND concat_ws(' ', other.action, other.reason) ILIKE ${pattern})))`;
}

/** An approval was given whatever became of it, but an undo that was refused is not "undone". */
function actionsNamed(word: string): string[] {
  return ACTIONS.filter(
    (action) => action !== 'undone' && `${action} ${AUDIT_LABELS[action]}`.toLowerCase().includes(word),
  );
}

function statesNamed(word: string): string[] {
  return ACTIONS.filter((action) => action in UNCONFIRMED_LABELS).flatMap((action) =>
    Object.values(WriteStatus)
      .filter((status) => auditLabel(action, status).toLowerCase().includes(word))
      .map((status) => `${action} ${status}`),
  );
}
