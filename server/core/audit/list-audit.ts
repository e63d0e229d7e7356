import type { Caller, InCatalog } from '@/server/core/caller';
import { type AuditEntry, Prisma } from '@/server/platform/db/generated/client';
import { type AuditLine, IS_LISTED, IS_WRITE, openTrail, queryAudit } from './query-audit';
import { matchingSearch } from './search-audit';

const PAGE_SIZE = 100;

interface ListRequest extends InCatalog {
  search: string;
  /** The writes of this approval. Without it, everything but single writes. */
  approvalId?: number | null;
  cursor?: number | null;
}

/** Newest first. */
export async function listAudit(
  caller: Caller,
  { catalogId, search, approvalId, cursor }: ListRequest,
): Promise<{ lines: AuditLine[]; nextCursor: number | null }> {
  await openTrail(caller, catalogId);
  const where = Prisma.sql`${approvalId ? Prisma.sql`"approvalId" = ${approvalId} AND ${IS_WRITE}` : IS_LISTED}
    AND ${matchingSearch(search)} ${cursor ? Prisma.sql`AND position < ${cursor}` : Prisma.empty}`;
  const rows = await queryAudit(caller.db, { catalogId, where, order: 'DESC', limit: PAGE_SIZE + 1 });
  const lines = rows.slice(0, PAGE_SIZE);
  return { lines, nextCursor: rows.length > PAGE_SIZE ? (lines.at(-1)?.position ?? null) : null };
}

/** Its hash stands for the whole trail so far. */
export async function getLastEntry(
  caller: Caller,
  { catalogId }: InCatalog,
): Promise<Pick<AuditEntry, 'position' | 'hash'> | null> {
  await openTrail(caller, catalogId);
  return caller.db.auditEntry.findFirst({
    where: { catalogId },
    orderBy: { position: 'desc' },
    select: { position: true, hash: true },
  });
}
