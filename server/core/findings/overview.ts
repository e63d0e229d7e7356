import type { Severity } from '@/engine/base/severity';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { countsOf, type ScanSummary, summaryOf } from '@/server/core/scans/scan-summary';
import type { Db } from '@/server/platform/db/database';
import { type EventKind, type Finding, Prisma, type Scan } from '@/server/platform/db/generated/client';
import { headlineOf } from './stored-finding';
import { expireDismissals } from './triage';

const TREND_LENGTH = 30;
const MAX_CHANGES = 6;
const DAY_MS = 24 * 60 * 60_000;
const IS_SET_ASIDE = Prisma.sql`(status = 'dismissed' AND dismissal ->> 'cause' IS NOT NULL)`;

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
  const changes = (kinds: EventKind[], isStillSo: Prisma.Sql): Promise<Changes> =>
    changesSince(db, { catalogId, scanId: baseline.id }, kinds, isStillSo);

  return {
    summary: summaryOf(scan),
    trend: history.reverse().map(({ id, finishedAt, counts }) => ({
      scanId: id,
      at: finishedAt?.toISOString() ?? '',
      ...countsOf({ counts }),
    })),
    comparedWith: baseline.id === scan.id ? null : (baseline.finishedAt?.toISOString() ?? null),
    isByDay,
    appeared: await changes(
      ['opened', 'regressed', 'worsened'],
      Prisma.sql`status <> 'resolved' AND NOT ${IS_SET_ASIDE}`,
    ),
    fixed: await changes(['resolved'], Prisma.sql`status = 'resolved'`),
    setAside: await changes(['dismissed'], IS_SET_ASIDE),
  };
}

/** Two queries, since right after a large scan the planner expects few rows, and would compare each with each. */
async function changesSince(
  db: Db,
  { catalogId, scanId }: InCatalog & { scanId: number },
  kinds: EventKind[],
  isStillSo: Prisma.Sql,
): Promise<Changes> {
  const [touched] = await db.$queryRaw<[{ ids: string[] | null }]>`
    SELECT array_agg("findingId") AS ids FROM "FindingEvent"
    WHERE "catalogId" = ${catalogId} AND "scanId" > ${scanId} AND kind = ANY(${kinds}::"EventKind"[])`;
  const rows = await db.$queryRaw<(Pick<Finding, 'id' | 'severity' | 'headline'> & { count: number })[]>`
    SELECT id, severity::text, headline, (count(*) OVER ())::int AS count FROM "Finding"
    WHERE "catalogId" = ${catalogId} AND id = ANY(${touched.ids ?? []}) AND ${isStillSo}
    ORDER BY score DESC, id LIMIT ${MAX_CHANGES}`;
  return {
    count: rows[0]?.count ?? 0,
    examples: rows.map((row) => ({ id: row.id, severity: row.severity, title: headlineOf(row).title })),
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
