import type { Caller } from '@/server/core/caller';
import { visibleTo } from '@/server/core/catalogs/catalog-access';
import { type Finding, Prisma } from '@/server/platform/db/generated/client';
import { IS_UNDECIDED } from './finding-filter';
import { type FindingHeadline, headlineOf } from './stored-finding';
import { expireDismissals } from './triage';
import { type Workload, workloadColumns } from './workload';

const PAGE_SIZE = 100;

export interface MyFinding extends FindingHeadline, Pick<Finding, 'catalogId' | 'id' | 'severity'> {
  dueAt: string | null;
}

/** What needs the caller's attention, in the catalogs that they may see. It fits findings and the tally alike. */
async function whereMine({ db, actor }: Caller): Promise<Prisma.Sql> {
  const catalogs = await db.catalog.findMany({ where: visibleTo(actor), select: { id: true } });
  const ids = catalogs.map(({ id }) => id);
  for (const id of ids) await expireDismissals(db, id);
  return Prisma.sql`"assigneeId" = ${actor.id ?? null} AND "catalogId" = ANY(${ids}::text[]) AND ${IS_UNDECIDED} AND NOT accepted`;
}

export async function getMyWorkload(caller: Caller): Promise<Workload> {
  const [workload] = await caller.db.$queryRaw<[Workload]>`
    SELECT ${workloadColumns()} FROM "FindingTally" WHERE ${await whereMine(caller)}`;
  return workload;
}

/** What is due first comes first. */
export async function listMyFindings(
  caller: Caller,
  { cursor }: { cursor?: number | null },
): Promise<{ items: MyFinding[]; nextCursor: number | null }> {
  const offset = cursor ?? 0;
  const rows = await caller.db.$queryRaw<
    Pick<Finding, 'catalogId' | 'id' | 'severity' | 'dueAt' | 'headline'>[]
  >`
    SELECT "catalogId", id, severity::text, "dueAt", headline FROM "Finding" WHERE ${await whereMine(caller)}
    ORDER BY "dueAt" NULLS LAST, score DESC, "catalogId", id LIMIT ${PAGE_SIZE + 1} OFFSET ${offset}`;
  return {
    items: rows.slice(0, PAGE_SIZE).map(({ headline, dueAt, ...row }) => ({
      ...headlineOf({ headline }),
      ...row,
      dueAt: dueAt?.toISOString() ?? null,
    })),
    nextCursor: rows.length > PAGE_SIZE ? offset + PAGE_SIZE : null,
  };
}
