import {
  DECISION_ACTIONS,
  observedSchema,
  SCAN_ACTIONS,
  type TrailEntry,
  trackedSchema,
} from '@/engine/reports/period/trail';
import type { Db } from '@/server/platform/db/database';
import type { AuditEntry } from '@/server/platform/db/generated/client';
import { fromJson } from '@/server/platform/db/storable';

const PAGE_SIZE = 1000;
/** A receipt may hold a hundred findings, and the embedded database answers nobody else while it reads a page. */
const PAGE_RECEIPTS = 50;
const WITH_RECEIPTS = ['tracked', 'observed'];

export const REPORT_ACTIONS = ['tracked', 'observed', ...DECISION_ACTIONS, ...SCAN_ACTIONS] as const;

type Row = Pick<AuditEntry, 'position' | 'actor' | 'summary' | 'reason' | 'findingId' | 'receipt'> & {
  at: string;
  action: TrailEntry['action'];
};

export interface TrailReader {
  db: Db;
  giveWay?(): Promise<void>;
}

interface TrailQuery {
  catalogId: string;
  actions: readonly TrailEntry['action'][];
  /** An ISO time. */
  before?: string;
}

/** Oldest first, a page at a time. */
export async function* readTrail(
  { db, giveWay }: TrailReader,
  { catalogId, actions, before = 'infinity' }: TrailQuery,
): AsyncIterable<(TrailEntry & { position: number })[]> {
  const last =
    (await db.auditEntry.aggregate({ where: { catalogId }, _max: { position: true } }))._max.position ?? 0;
  for (let cursor = 0; cursor < last; ) {
    // Positions have no gaps. Without an upper end, Postgres may sort all the rest of the trail for each page.
    const end = Math.min(cursor + PAGE_SIZE, last);
    const rows: Row[] = await db.$queryRaw`
      SELECT position, iso_time(at) AS at, action, actor, summary, reason, "findingId",
        CASE WHEN "hasReceipt" THEN receipt END AS receipt
      FROM (
        SELECT *, count(*) FILTER (WHERE "hasReceipt") OVER (ORDER BY position) AS receipts
        FROM "AuditEntry", LATERAL (SELECT action = ANY(${WITH_RECEIPTS}) AS "hasReceipt") AS kind
        WHERE "catalogId" = ${catalogId} AND position > ${cursor} AND position <= ${end}
          AND action = ANY(${actions}) AND at < ${before}::timestamptz) AS entries
      WHERE receipts <= ${PAGE_RECEIPTS} ORDER BY position`;
    await giveWay?.();
    yield rows.map((row) => ({ ...entryOf(row), position: row.position }));
    const isCutShort = rows.filter(({ action }) => WITH_RECEIPTS.includes(action)).length === PAGE_RECEIPTS;
    cursor = (isCutShort && rows.at(-1)?.position) || end;
  }
}

function entryOf({ at, action, actor, summary, reason, findingId, receipt }: Row): TrailEntry {
  if (action === 'tracked') return { at, action, receipt: fromJson(trackedSchema, receipt) };
  if (action === 'observed') return { at, action, receipt: fromJson(observedSchema, receipt) };
  if (action === 'accepted' || action === 'dismissed')
    return { at, action, actor, reason, findingId: findingId ?? '' };
  return { at, action, actor, summary, reason };
}

/** When tracking began, if the catalog had been scanned before that. */
export async function baselineTime(db: Db, catalogId: string): Promise<string | null> {
  const first = await db.auditEntry.findFirst({
    where: { catalogId, action: 'tracked' },
    orderBy: { position: 'asc' },
    select: { at: true, receipt: true },
  });
  return first && fromJson(trackedSchema, first.receipt).isBaseline ? first.at.toISOString() : null;
}
