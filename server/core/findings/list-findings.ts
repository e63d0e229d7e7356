import type { Severity } from '@/engine/base/severity';
import { indexByUrn } from '@/engine/catalog/place-name';
import { DUE_FILTERS } from '@/engine/findings/due-dates';
import { FACETS, type Facet, type InboxStatus } from '@/engine/findings/inbox';
import { findingsCsv } from '@/engine/reports/findings-csv';
import type { Caller } from '@/server/core/caller';
import { type Finding, Prisma } from '@/server/platform/db/generated/client';
import {
  countedRowsOf,
  dueCondition,
  FACET_VALUES,
  type FindingFilter,
  INBOX_STATUS,
  stretchesOf,
  whereOf,
} from './finding-filter';
import { detailOf, type FindingHeadline, headlineOf } from './stored-finding';
import { expireDismissals } from './triage';

export interface FindingItem
  extends FindingHeadline,
    Pick<Finding, 'id' | 'detector' | 'severity' | 'owners' | 'assigneeId'> {
  shelf: InboxStatus;
  group: string | null;
  dueAt: string | null;
  /** Unresolved, yet the last scan could not check it. */
  isUnconfirmed: boolean;
}

export interface FindingPage {
  items: FindingItem[];
  total: number;
  /** How many findings each group has in all. */
  groups: { name: string; count: number }[];
  nextCursor: number | null;
}

export interface Paging {
  groupBy?: Facet | null;
  cursor?: number | null;
  limit: number;
}

type Row = Omit<FindingItem, keyof FindingHeadline | 'dueAt'> & Pick<Finding, 'headline' | 'dueAt'>;

/** Most urgent first. Groups are ordered by their most urgent finding. The query selects `group` under that name. */
function arrangedBy(facet: Paging['groupBy']): { group: Prisma.Sql; order: Prisma.Sql } {
  if (!facet) return { group: Prisma.sql`NULL::text`, order: Prisma.sql`score DESC, id` };
  const group = Prisma.sql`(${FACET_VALUES[facet]})[1]`;
  return { group, order: Prisma.sql`max(score) OVER (PARTITION BY ${group}) DESC, "group", score DESC, id` };
}

export async function listFindings(
  { db }: Caller,
  { groupBy, cursor, limit, ...filter }: FindingFilter & Paging,
): Promise<FindingPage> {
  await expireDismissals(db, filter.catalogId);
  const where = whereOf(filter);
  const { group, order } = arrangedBy(groupBy);
  const offset = cursor ?? 0;
  // Without groups, the page lies within the start of each stretch of the index, and the rest is never read.
  const candidates = groupBy
    ? Prisma.sql`SELECT * FROM "Finding" WHERE ${where}`
    : Prisma.join(
        stretchesOf(filter.status).map(
          (
            stretch,
          ) => Prisma.sql`(SELECT * FROM "Finding" WHERE ${stretch} AND ${whereOf({ ...filter, status: [] })}
            ORDER BY score DESC, id LIMIT ${offset + limit})`,
        ),
        ' UNION ALL ',
      );
  const counted = countedRowsOf(filter);

  const rows = await db.$queryRaw<Row[]>`
    SELECT id, detector, severity::text, owners, "assigneeId", "dueAt", headline, ${INBOX_STATUS} AS shelf, ${group} AS "group",
      (status <> 'resolved' AND "lastSeenScanId" IS NOT NULL) AS "isUnconfirmed"
    FROM (${candidates}) AS candidates ORDER BY ${order} LIMIT ${limit} OFFSET ${offset}`;
  const counts = await db.$queryRaw<FindingPage['groups']>`
    SELECT ${group} AS name, ${counted.amount} AS count FROM ${counted.rows} WHERE ${where} GROUP BY 1`;

  const total = counts.reduce((sum, { count }) => sum + count, 0);
  return {
    items: rows.map(({ headline, dueAt, ...row }) => ({
      ...headlineOf({ headline }),
      ...row,
      dueAt: dueAt?.toISOString() ?? null,
    })),
    total,
    groups: groupBy ? counts : [],
    nextCursor: offset + limit < total ? offset + limit : null,
  };
}

/** Of every finding that a filter matches, so that a decision on them all can be undone. */
export async function listFindingIds({ db }: Caller, filter: FindingFilter): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`SELECT id FROM "Finding" WHERE ${whereOf(filter)}`;
  return rows.map(({ id }) => id);
}

export type FacetCounts = Record<Facet | 'status' | 'due', { value: string; count: number }[]>;

/** For each facet, how many findings each value would give beside the other filters. */
export async function countFacets({ db }: Caller, filter: FindingFilter): Promise<FacetCounts> {
  await expireDismissals(db, filter.catalogId);
  const counts: Partial<FacetCounts> = {};
  const { rows, amount } = countedRowsOf(filter);
  for (const facet of [...FACETS, 'status'] as const) {
    const values = facet === 'status' ? Prisma.sql`ARRAY[${INBOX_STATUS}]` : FACET_VALUES[facet];
    counts[facet] = await db.$queryRaw`
      SELECT value, ${amount} AS count FROM ${rows}, unnest(${values}) AS value
      WHERE ${whereOf({ ...filter, [facet]: [] })} GROUP BY value ORDER BY count DESC, value`;
  }
  const dues = DUE_FILTERS.map((due) => Prisma.sql`WHEN ${dueCondition(due)} THEN ${due}::text`);
  counts.due = await db.$queryRaw`
    SELECT value, ${amount} AS count FROM ${rows}, LATERAL (SELECT CASE ${Prisma.join(dues, ' ')} END AS value) due
    WHERE ${whereOf({ ...filter, due: null })} AND value IS NOT NULL GROUP BY value ORDER BY value`;
  return counts as FacetCounts;
}

export async function exportFindings(
  { db }: Caller,
  { groupBy, ...filter }: FindingFilter & Pick<Paging, 'groupBy'>,
): Promise<string> {
  await expireDismissals(db, filter.catalogId);
  const { group, order } = arrangedBy(groupBy);
  const rows = await db.$queryRaw<
    (Pick<Row, 'shelf' | 'group' | 'dueAt'> & { detail: unknown; assignee: string | null })[]
  >`
    SELECT ${INBOX_STATUS} AS shelf, ${group} AS "group", detail, "dueAt",
      (SELECT email FROM "User" WHERE "User".id = "assigneeId") AS assignee
    FROM "Finding" WHERE ${whereOf(filter)} ORDER BY ${order}`;
  return findingsCsv(
    rows.map((row) => {
      const { finding, assets } = detailOf(row);
      return { finding, status: row.shelf, group: row.group, work: row, assets: indexByUrn(assets) };
    }),
  );
}

export interface Badge {
  asset: string;
  count: number;
  severity: Severity;
}

/** For each of these assets, or else for every asset, its unresolved findings that nobody has dismissed. */
export async function listBadges(
  { db }: Caller,
  { catalogId, assets }: { catalogId: string; assets?: string[] },
): Promise<Badge[]> {
  await expireDismissals(db, catalogId);
  const among = assets
    ? Prisma.sql`AND assets && ${assets}::text[] AND urn = ANY(${assets}::text[])`
    : Prisma.empty;
  return db.$queryRaw`
    SELECT urn AS asset, count(*)::int AS count, min(severity)::text AS severity
    FROM "Finding", unnest(assets) AS urn
    WHERE "catalogId" = ${catalogId} AND status IN ('open', 'regressed') ${among}
    GROUP BY urn`;
}
