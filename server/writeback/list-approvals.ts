import { groupBy } from '@/engine/base/collections';
import { describeChange } from '@/engine/writeback/change';
import { type Outcome, outcomeOf } from '@/engine/writeback/outcome';
import type { Caller } from '@/server/core/caller';
import { headlineOf } from '@/server/core/findings/stored-finding';
import type { Approval, Prisma, Write } from '@/server/platform/db/generated/client';
import { changeOf } from './start-approval';

const PAGE_SIZE = 50;

export interface WriteView extends Pick<Write, 'id' | 'status' | 'error'> {
  action: string;
  subject: string;
  /** Confirmed without a write, because it was so already. */
  wasUnneeded: boolean;
}

export interface ApprovalView
  extends Pick<Approval, 'id' | 'kind' | 'fix' | 'title' | 'actor' | 'status' | 'verdict' | 'findingId'> {
  findingTitle: string | null;
  at: string;
  counts: Record<Write['status'], number>;
  outcome: Outcome;
  isUndone: boolean;
  canUndo: boolean;
  canRetry: boolean;
}

const IS_MISSING = { status: 'failed', isReleased: false } as const;

interface ApprovalFilter {
  catalogId: string;
  findingId?: string | null;
  ids?: number[];
  onlyFailed?: boolean;
  cursor?: number | null;
}

/** Newest first. */
export async function listApprovals(
  { db }: Caller,
  { catalogId, findingId, ids, onlyFailed, cursor }: ApprovalFilter,
): Promise<{ approvals: ApprovalView[]; nextCursor: number | null }> {
  const where: Prisma.ApprovalWhereInput = {
    catalogId,
    ...(findingId && { findingId }),
    ...(onlyFailed && { status: 'failed', writes: { some: IS_MISSING } }),
    id: { in: ids, lt: cursor || undefined },
  };
  const rows = await db.approval.findMany({
    where,
    orderBy: { id: 'desc' },
    take: PAGE_SIZE + 1,
    include: { undo: { select: { status: true } }, finding: { select: { headline: true } } },
  });
  const page = rows.slice(0, PAGE_SIZE);
  const tallies = groupBy(
    await db.write.groupBy({
      by: ['approvalId', 'status', 'isReleased'],
      where: { approvalId: { in: page.map(({ id }) => id) } },
      _count: true,
    }),
    ({ approvalId }) => approvalId,
  );
  const approvals = page.map(({ id, kind, fix, title, actor, status, verdict, findingId, ...row }) => {
    const own = tallies.get(id) ?? [];
    const counts = { pending: 0, confirmed: 0, failed: 0 };
    for (const tally of own) counts[tally.status] += tally._count;
    const outcome = outcomeOf({ kind, status, verdict, undoStatus: row.undo?.status ?? null });
    return {
      ...{ id, kind, fix, title, actor, status, verdict, findingId, counts, outcome },
      findingTitle: row.finding && headlineOf(row.finding).title,
      at: row.createdAt.toISOString(),
      isUndone: kind === 'approval' && outcome === 'undone',
      canUndo: kind === 'approval' && status !== 'pending' && row.undo === null,
      canRetry:
        status === 'failed' &&
        !row.undo &&
        own.some((tally) => tally.status === 'failed' && !tally.isReleased),
    };
  });
  return { approvals, nextCursor: rows.length > PAGE_SIZE ? (page.at(-1)?.id ?? null) : null };
}

/** The failed ones first, so that a long list never hides what is missing. */
export async function listWrites(
  { db }: Caller,
  { catalogId, approvalId }: { catalogId: string; approvalId: number },
): Promise<WriteView[]> {
  const writes = await db.write.findMany({
    where: { approvalId, approval: { catalogId } },
    orderBy: { id: 'asc' },
  });
  return writes
    .toSorted((a, b) => Number(b.status === 'failed') - Number(a.status === 'failed'))
    .map(({ id, status, error, isOurs, ...write }) => ({
      ...{ id, status, error },
      action: describeChange(changeOf(write)),
      subject: changeOf(write).subject,
      wasUnneeded: status === 'confirmed' && !isOurs,
    }));
}
