import { type AuditAction, UNCONFIRMED_LABELS } from '@/engine/reports/audit-labels';
import { toCsv } from '@/engine/reports/csv';
import type { Caller } from '@/server/core/caller';
import { expireDismissals } from '@/server/core/findings/triage';
import type { AuditEntry, Prisma, WriteStatus } from '@/server/platform/db/generated/client';
import { WRITE_ACTIONS } from './record-audit';
import { matchingSearch } from './search-audit';

const PAGE_SIZE = 100;

export interface AuditLine extends Omit<AuditEntry, 'catalogId' | 'at' | 'action' | 'receipt'> {
  at: string;
  action: AuditAction;
  /** For an entry that asks for writes: how far they have got by now. */
  writes: WriteStatus | null;
  receipt?: unknown;
}

interface AuditSearch {
  catalogId: string;
  search: string;
}

interface AuditQuery extends AuditSearch {
  /** The writes of this approval. Without it, everything but single writes. */
  approvalId?: number | null;
  cursor?: number | null;
}

const IS_WRITE = { action: { in: [...WRITE_ACTIONS] } } satisfies Prisma.AuditEntryWhereInput;
const WITH_STATUS = { approval: { select: { status: true } } } as const;

function lineOf({
  catalogId: _,
  approval,
  ...entry
}: AuditEntry & { approval: { status: WriteStatus } | null }): AuditLine {
  const writes = approval && entry.action in UNCONFIRMED_LABELS ? approval.status : null;
  return { ...entry, at: entry.at.toISOString(), action: entry.action as AuditAction, writes };
}

/** Newest first. */
export async function listAudit(
  { db }: Caller,
  { catalogId, search, approvalId, cursor }: AuditQuery,
): Promise<{ lines: AuditLine[]; nextCursor: number | null }> {
  await expireDismissals(db, catalogId);
  const rows = await db.auditEntry.findMany({
    where: {
      catalogId,
      ...(approvalId ? { approvalId, ...IS_WRITE } : { NOT: IS_WRITE }),
      ...(cursor && { id: { lt: cursor } }),
      ...matchingSearch(search),
    },
    include: WITH_STATUS,
    orderBy: { id: 'desc' },
    take: PAGE_SIZE + 1,
  });
  const lines = rows.slice(0, PAGE_SIZE).map(lineOf);
  return { lines, nextCursor: rows.length > PAGE_SIZE ? (lines.at(-1)?.id ?? null) : null };
}

/** The entries that the search lists, oldest first, with their writes and every receipt. */
export async function exportAudit(
  { db }: Caller,
  { catalogId, search, format }: AuditSearch & { format: 'csv' | 'json' },
): Promise<string> {
  await expireDismissals(db, catalogId);
  const isListed = { NOT: IS_WRITE, ...matchingSearch(search) };
  const rows = await db.auditEntry.findMany({
    where: {
      catalogId,
      ...(search.trim() && { OR: [isListed, { ...IS_WRITE, approval: { audit: { some: isListed } } }] }),
    },
    include: WITH_STATUS,
    orderBy: { id: 'asc' },
  });
  const lines = rows.map(lineOf);
  if (format === 'json') return `${JSON.stringify(lines, null, 2)}\n`;
  return toCsv(
    ['when', 'who', 'action', 'what', 'why', 'policy_version', 'finding', 'approval', 'receipt', 'writes'],
    lines.map((line) => [
      ...[line.at, line.actor, line.action, line.summary, line.reason],
      ...[line.policyVersion, line.findingId, line.approvalId],
      line.receipt === null ? null : JSON.stringify(line.receipt),
      line.writes,
    ]),
  );
}
