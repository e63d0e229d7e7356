import type { Caller, InCatalog } from '@/server/core/caller';
import { Prisma } from '@/server/platform/db/generated/client';
import { dueCondition, IS_UNDECIDED } from './finding-filter';
import { expireDismissals } from './triage';

/** Of the findings that need attention. */
export interface Workload {
  open: number;
  overdue: number;
  soon: number;
}

/** The columns of a Workload, for a query of the tally. */
export function workloadColumns(): Prisma.Sql {
  const sum = (condition: Prisma.Sql): Prisma.Sql =>
    Prisma.sql`coalesce(sum(amount) FILTER (WHERE ${condition}), 0)::int`;
  return Prisma.sql`${sum(Prisma.sql`true`)} AS open,
    ${sum(dueCondition('overdue'))} AS overdue, ${sum(dueCondition('soon'))} AS soon`;
}

/** For each assignee, and for nobody. Whoever has most that is overdue comes first. */
export async function listWorkloads(
  { db }: Caller,
  { catalogId }: InCatalog,
): Promise<(Workload & { assigneeId: string | null })[]> {
  await expireDismissals(db, catalogId);
  return db.$queryRaw`
    SELECT "assigneeId", ${workloadColumns()} FROM "FindingTally"
    WHERE "catalogId" = ${catalogId} AND ${IS_UNDECIDED} AND NOT accepted
    GROUP BY 1 ORDER BY overdue DESC, open DESC, 1`;
}
