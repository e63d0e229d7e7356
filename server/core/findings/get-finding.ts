import { LineamentError } from '@/engine/base/errors';
import type { InboxStatus } from '@/engine/findings/inbox';
import type { Caller } from '@/server/core/caller';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { FindingEvent, Finding as FindingRow } from '@/server/platform/db/generated/client';
import { type Dismissal, detailOf, dismissalOf, type FindingDetail } from './stored-finding';
import { expireDismissals } from './triage';

export type HistoryEntry = Pick<FindingEvent, 'id' | 'kind' | 'actor' | 'note' | 'scanId'> & {
  at: string;
  /** The finding's due date after it. */
  dueAt: string | null;
};

export interface FindingView extends FindingDetail {
  shelf: InboxStatus;
  assigneeId: string | null;
  dueAt: string | null;
  isUnconfirmed: boolean;
  /** When a scan last reported it. Its text and its evidence date from then. */
  lastSeenAt: string | null;
  dismissal: (Dismissal & { until: string | null }) | null;
  /** Newest first. */
  history: HistoryEntry[];
}

/** A link made before the asset gained an alias still leads to its finding. */
export async function requireFinding(
  db: Db | Transaction,
  catalogId: string,
  id: string,
): Promise<FindingRow> {
  const row =
    (await db.finding.findUnique({ where: { catalogId_id: { catalogId, id } } })) ??
    (await db.finding.findFirst({ where: { catalogId, aliasIds: { has: id } } }));
  if (row) return row;
  throw new LineamentError('not-found', 'This catalog has no such finding.');
}

export async function getFinding(
  { db }: Caller,
  { catalogId, id }: { catalogId: string; id: string },
): Promise<FindingView> {
  await expireDismissals(db, catalogId);
  const row = await requireFinding(db, catalogId, id);
  const events = await db.findingEvent.findMany({
    where: { catalogId, findingId: row.id },
    orderBy: { id: 'desc' },
  });
  const lastSeen =
    row.lastSeenScanId === null
      ? await lastGoodScan(db, catalogId)
      : await db.scan.findUnique({ where: { id: row.lastSeenScanId }, select: { finishedAt: true } });
  const dismissal = row.status === 'dismissed' ? dismissalOf(row) : null;
  return {
    ...detailOf(row),
    shelf: row.accepted ? 'backlog' : row.status,
    assigneeId: row.assigneeId,
    dueAt: row.dueAt?.toISOString() ?? null,
    isUnconfirmed: row.status !== 'resolved' && row.lastSeenScanId !== null,
    lastSeenAt: lastSeen?.finishedAt?.toISOString() ?? null,
    dismissal: dismissal && { ...dismissal, until: row.dismissedUntil?.toISOString() ?? null },
    history: events.map(({ id, kind, actor, note, scanId, at, dueAt }) => ({
      id,
      kind,
      actor,
      note,
      scanId,
      at: at.toISOString(),
      dueAt: dueAt?.toISOString() ?? null,
    })),
  };
}
