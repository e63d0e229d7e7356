import type { Severity } from '@/engine/base/severity';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { countsOf, type ScanSummary, summaryOf } from '@/server/core/scans/scan-summary';
import type { EventKind, FindingStatus } from '@/server/platform/db/generated/client';
import { headlineOf } from './stored-finding';

const TREND_LENGTH = 30;
const MAX_CHANGES = 6;

export interface Changes {
  count: number;
  /** The most urgent of them. */
  examples: { id: string; title: string; severity: Severity }[];
}

export interface Overview {
  summary: ScanSummary;
  /** Oldest first, ending with the last scan. */
  trend: ({ scanId: number; at: string } & Record<Severity, number>)[];
  /** What the last scan changed. */
  appeared: Changes;
  fixed: Changes;
}

/** Null until a scan has succeeded. */
export async function getOverview({ db }: Caller, { catalogId }: InCatalog): Promise<Overview | null> {
  const scan = await lastGoodScan(db, catalogId);
  if (!scan) return null;
  const history = await db.scan.findMany({
    where: { catalogId, status: 'succeeded' },
    orderBy: { id: 'desc' },
    take: TREND_LENGTH,
    select: { id: true, finishedAt: true, counts: true },
  });

  // The scans that follow a write count with the one before them, so that approving a fix does not empty these lists.
  const since = await db.scan.findFirst({
    where: { catalogId, status: 'succeeded', isFollowUp: false },
    orderBy: { id: 'desc' },
    select: { id: true },
  });
  const changes = async (kinds: EventKind[], status: FindingStatus[]): Promise<Changes> => {
    const where = {
      catalogId,
      status: { in: status },
      events: { some: { scanId: { gte: since?.id ?? scan.id }, kind: { in: kinds } } },
    };
    const rows = await db.finding.findMany({
      where,
      orderBy: { score: 'desc' },
      take: MAX_CHANGES,
      select: { id: true, severity: true, headline: true },
    });
    return {
      count: await db.finding.count({ where }),
      examples: rows.map((row) => ({ id: row.id, severity: row.severity, title: headlineOf(row).title })),
    };
  };

  return {
    summary: summaryOf(scan),
    trend: history.reverse().map(({ id, finishedAt, counts }) => ({
      scanId: id,
      at: finishedAt?.toISOString() ?? '',
      ...countsOf({ counts }),
    })),
    appeared: await changes(['opened', 'regressed', 'worsened'], ['open', 'regressed', 'dismissed']),
    fixed: await changes(['resolved'], ['resolved']),
  };
}
