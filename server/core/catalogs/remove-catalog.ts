import { recordAudit } from '@/server/core/audit/record-audit';
import { lockTeam, recordTeamEvent } from '@/server/core/audit/team-log';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import type { RemovedCatalog } from '@/server/platform/db/generated/client';
import { tryLockCatalog } from './lock-catalog';

export interface RemovedCatalogView extends Pick<RemovedCatalog, 'id' | 'name' | 'removedBy'> {
  removedAt: string;
}

/** Removes the catalog's findings, decisions and stored files, and keeps its trail. DataHub is not touched. */
export async function removeCatalog({ db, graph, actor }: Caller, { catalogId }: InCatalog): Promise<void> {
  const scan = await lastGoodScan(db, catalogId);
  await db.$transaction(async (tx) => {
    await lockTeam(tx, 'shared');
    const catalog = await tryLockCatalog(tx, catalogId);
    if (!catalog) return;
    const { name } = catalog;
    const unconfirmed = await tx.approval.findMany({
      where: { catalogId, status: { not: 'confirmed' } },
      select: { id: true },
    });
    await tx.removedCatalog.create({
      data: {
        id: catalogId,
        name,
        removedBy: actor.name,
        unconfirmedApprovals: unconfirmed.map(({ id }) => id),
      },
    });
    const summary = `Removed the catalog ${name}`;
    await recordAudit(tx, catalogId, actor, [{ action: 'removed', summary }]);
    await tx.catalog.delete({ where: { id: catalogId } });
    await recordTeamEvent(tx, actor, summary);
  });
  await graph.forget(scan?.snapshotId);
}

/** Newest first. */
export async function listRemovedCatalogs({ db }: Caller): Promise<RemovedCatalogView[]> {
  const rows = await db.removedCatalog.findMany({
    omit: { unconfirmedApprovals: true },
    orderBy: { removedAt: 'desc' },
  });
  return rows.map((row) => ({ ...row, removedAt: row.removedAt.toISOString() }));
}
