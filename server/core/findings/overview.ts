import type { Severity } from '@/engine/base/severity';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { countsOf, type ScanSummary, summaryOf } from '@/server/core/scans/scan-summary';
import type { Db } from '@/server/platform/db/database';
import { type EventKind, Prisma, type Scan } from '@/server/platform/db/generated/client';
import { headlineOf } from './stored-finding';
import { expireDismissals } from './triage';

const TREND_LENGTH = 30;
const MAX_CHANGES = 6;
const IS_SET_ASIDE = {
  status: 'dismissed',
  dismissal: { path: ['cause'], not: Prisma.AnyNull },
} satisfies Prisma.FindingWhereInput;

export interface Changes {
  count: number;
  /** The most urgent of them. */
  examples: { id: string; title: string; severity: Severity }[];
}

export interface Overview {
  summary: ScanSummary;
  /** Oldest first, ending with the last scan. */
  trend: ({ scanId: number; at: string } & Record<Severity, number>)[];
  /** When the scan ended that the changes are measured from. Null while there has been only one. */
  comparedWith: string | null;
  appeared: Changes;
  fixed: Changes;
  setAside: Changes;
}

/** Null until a scan has succeeded. */
export async function getOverview({ db }: Caller, { catalogId }: InCatalog): Promise<Overview | null> {
  const scan = await lastGoodScan(db, catalogId);
  if (!scan) return null;
  await expireDismissals(db, catalogId);
  const history = await db.scan.findMany({
    where: { catalogId, status: 'succeeded' },
    orderBy: { id: 'desc' },
    take: TREND_LENGTH,
    select: { id: true, finishedAt: true, counts: true },
  });

  const baseline = await baselineOf(db, scan);
  const changes = async (kinds: EventKind[], now: Prisma.FindingWhereInput): Promise<Changes> => {
    const where = {
      catalogId,
      ...now,
      events: { some: { scanId: { gt: baseline.id }, kind: { in: kinds } } },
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
    comparedWith: baseline.id === scan.id ? null : (baseline.finishedAt?.toISOString() ?? null),
    appeared: await changes(['opened', 'regressed', 'worsened'], {
      status: { not: 'resolved' },
      NOT: IS_SET_ASIDE,
    }),
    fixed: await changes(['resolved'], { status: 'resolved' }),
    setAside: await changes(['dismissed'], IS_SET_ASIDE),
  };
}

/**
 * The scans that follow a write count with the one before them, so that approving a fix does not empty the lists.
 * What the first scan found is where the catalog starts, and no change.
 */
async function baselineOf(db: Db, latest: Scan): Promise<Pick<Scan, 'id' | 'finishedAt'>> {
  const find = (
    where: Prisma.ScanWhereInput,
    order: 'asc' | 'desc',
  ): Promise<Pick<Scan, 'id' | 'finishedAt'> | null> =>
    db.scan.findFirst({
      where: { catalogId: latest.catalogId, status: 'succeeded', ...where },
      orderBy: { id: order },
      select: { id: true, finishedAt: true },
    });
  const asked = await find({ isFollowUp: false }, 'desc');
  return (asked && (await find({ id: { lt: asked.id } }, 'desc'))) ?? (await find({}, 'asc')) ?? latest;
}
