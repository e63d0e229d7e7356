import { count } from '@/engine/base/prose';
import { linksOf } from '@/server/automation/links';
import type { Db } from '@/server/platform/db/database';
import type { Prisma } from '@/server/platform/db/generated/client';
import type { List } from './letter';

export type UnassignedList = List & { total: number };

/** How many findings are overdue and assigned to nobody, in each of these catalogs that has any. */
export async function listUnassigned(
  db: Db,
  among: Prisma.CatalogWhereInput,
  consoleUrl: string | null,
): Promise<UnassignedList> {
  const where = { assigneeId: null, dueAt: { lt: new Date() } };
  const catalogs = await db.catalog.findMany({
    where: { AND: [among, { findings: { some: where } }] },
    orderBy: { name: 'asc' },
    select: { id: true, name: true, _count: { select: { findings: { where } } } },
  });
  return {
    title: 'Overdue, and assigned to nobody',
    items: catalogs.map(({ id, name, _count }) => ({
      title: `${count(_count.findings, 'finding')} in ${name}`,
      url: linksOf(consoleUrl, id)?.overdueUnassigned ?? null,
      ...{ severity: null, facts: [], paragraphs: [] },
    })),
    unlisted: 0,
    total: catalogs.reduce((sum, { _count }) => sum + _count.findings, 0),
  };
}
