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
const DAY_MS = 24 * 60 * 60_000;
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
  /** The change feed started the last scan, so they are measured from the day before. */
  isByDay: boolean;
  appeared: Changes;
  fixed: Changes;
  setAside: Changes;
}

/** Null until a scan has succeeded. */
export async function getOverview({ db }: Caller, { catalogId }: InCatalog): Promise<Overview | null> {
  const scan = await lastGoodScan(db, catalogId);
  if (!scan) return null;
  await expireDismissals(db, catalogId);
  // The change feed's scans count once a day, or the trend would span minutes.
  const history = await db.$queryRaw<Pick<Scan, 'id' | 'finishedAt' | 'counts'>[]>`
    SELECT id, "finishedAt", counts FROM "Scan" WHERE id IN (
      SELECT max(id) FROM "Scan" WHERE "catalogId" = ${catalogId} AND status = 'succeeded'
      GROUP BY "finishedAt"::date, CASE WHEN "isLive" THEN 0 ELSE id END)
    ORDER BY id DESC LIMIT ${TREND_LENGTH}`;

  const { baseline, isByDay } = await baselineOf(db, scan);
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
    isByDay,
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
 * The change feed's scans are compared with the day before, for the same reason.
 * What the first scan found is where the catalog starts, and no change.
 */
async function baselineOf(
  db: Db,
  latest: Scan,
): Promise<{ baseline: Pick<Scan, 'id' | 'finishedAt'>; isByDay: boolean }> {
  const find = (
    where: Prisma.ScanWhereInput,
    order: 'asc' | 'desc',
  ): Promise<Pick<Scan, 'id' | 'finishedAt' | 'isLive'> | null> =>
    db.scan.findFirst({
      where: { catalogId: latest.catalogId, status: 'succeeded', ...where },
      orderBy: { id: order },
      select: { id: true, finishedAt: true, isLive: true },
    });
  const asked = await find({ isFollowUp: false }, 'desc');
  const isByDay = asked?.isLive ?? false;
  const earlier = isByDay
    ? { finishedAt: { lte: new Date(Date.now() - DAY_MS) } }
    : { id: { lt: asked?.id } };
  const baseline = (asked && (await find(earlier, 'desc'))) ?? (await find({}, 'asc')) ?? latest;
  return { baseline, isByDay };
}
