import { toCsv } from '@/engine/reports/csv';
import type { Caller } from '@/server/core/caller';
import type { AuditEntry, Prisma } from '@/server/platform/db/generated/client';
import { type AuditAction, WRITE_ACTIONS } from './record-audit';

const PAGE_SIZE = 100;

export interface AuditLine extends Omit<AuditEntry, 'catalogId' | 'at' | 'action' | 'receipt'> {
  at: string;
  action: AuditAction;
  receipt?: unknown;
}

interface AuditQuery {
  catalogId: string;
  search: string;
  /** The writes of this approval. Without it, everything but single writes. */
  approvalId?: number | null;
  cursor?: number | null;
}

function lineOf({ catalogId: _, ...entry }: AuditEntry): AuditLine {
  return { ...entry, at: entry.at.toISOString(), action: entry.action as AuditAction };
}

/** Newest first. */
export async function listAudit(
  { db }: Caller,
  { catalogId, search, approvalId, cursor }: AuditQuery,
): Promise<{ lines: AuditLine[]; nextCursor: number | null }> {
  const matching = (term: string): Prisma.AuditEntryWhereInput => {
    const has = { contains: term.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' } as const;
    return {
      OR: [
        ...(['actor', 'action', 'summary', 'reason', 'findingId'] as const).map((field) => ({
          [field]: has,
        })),
        { approval: { audit: { some: { summary: has } } } },
      ],
    };
  };
  const rows = await db.auditEntry.findMany({
    where: {
      catalogId,
      ...(approvalId
        ? { approvalId, action: { in: [...WRITE_ACTIONS] } }
        : { action: { notIn: [...WRITE_ACTIONS] } }),
      ...(cursor && { id: { lt: cursor } }),
      AND: search.split(/\s+/).filter(Boolean).map(matching),
    },
    orderBy: { id: 'desc' },
    take: PAGE_SIZE + 1,
  });
  const lines = rows.slice(0, PAGE_SIZE).map(lineOf);
  return { lines, nextCursor: rows.length > PAGE_SIZE ? (lines.at(-1)?.id ?? null) : null };
}

/** The whole trail, oldest first, with every receipt. */
export async function exportAudit(
  { db }: Caller,
  { catalogId, format }: { catalogId: string; format: 'csv' | 'json' },
): Promise<string> {
  const lines = (await db.auditEntry.findMany({ where: { catalogId }, orderBy: { id: 'asc' } })).map(lineOf);
  if (format === 'json') return `${JSON.stringify(lines, null, 2)}\n`;
  return toCsv(
    ['when', 'who', 'action', 'what', 'why', 'policy_version', 'finding', 'approval', 'receipt'],
    lines.map((line) => [
      ...[line.at, line.actor, line.action, line.summary, line.reason],
      ...[line.policyVersion, line.findingId, line.approvalId],
      line.receipt === null ? null : JSON.stringify(line.receipt),
    ]),
  );
}
