import { groupBy } from '@/engine/base/collections';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lockCatalog, requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { IS_UNDECIDED } from '@/server/core/findings/finding-filter';
import { policyOf } from '@/server/core/policy/catalog-policy';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Catalog } from '@/server/platform/db/generated/client';
import { applyAssignments } from './apply-assignments';
import { type Assignment, openRouter, type RoutableRow } from './open-router';

export interface RoutingPreview {
  /** Who would get how many, the most first, with the reason for one of them. */
  members: { id: string; count: number; example: string }[];
  /** How many no rule or owner takes. */
  unmatched: number;
  /** How many a person unassigned, which stay so. */
  handPicked: number;
  /** How many were stored before owners' addresses were, and need a scan first. */
  unscanned: number;
}

type Row = RoutableRow & { isHandPicked: boolean };

async function plan(
  db: Db | Transaction,
  caller: Caller,
  catalog: Catalog,
): Promise<{ rows: Row[]; assignments: Assignment[] }> {
  const rows = await db.$queryRaw<Row[]>`
    SELECT id, detector, asset, root, "isHandPicked" FROM "Finding"
    WHERE "catalogId" = ${catalog.id} AND ${IS_UNDECIDED} AND NOT accepted AND "assigneeId" IS NULL
    ORDER BY score DESC, id`;
  const route = await openRouter(db, catalog.id, policyOf(catalog, caller).routing);
  return { rows, assignments: route?.(rows.filter(({ isHandPicked }) => !isHandPicked)) ?? [] };
}

export async function previewRouting(caller: Caller, { catalogId }: InCatalog): Promise<RoutingPreview> {
  const catalog = requireCatalog(await caller.db.catalog.findUnique({ where: { id: catalogId } }));
  const { rows, assignments } = await plan(caller.db, caller, catalog);
  const free = rows.filter(({ isHandPicked }) => !isHandPicked);
  const unscanned = free.filter(({ root }) => root === null).length;
  return {
    members: [...groupBy(assignments, ({ assigneeId }) => assigneeId)]
      .map(([id, own]) => ({ id, count: own.length, example: own[0]?.note ?? '' }))
      .sort((a, b) => b.count - a.count),
    unmatched: free.length - unscanned - assignments.length,
    handPicked: rows.length - free.length,
    unscanned,
  };
}

/** Routes the findings that need attention and have no assignee, as if they were new. Returns how many found one. */
export function routeUnassigned(caller: Caller, { catalogId }: InCatalog): Promise<number> {
  return caller.db.$transaction(async (tx) => {
    const { assignments } = await plan(tx, caller, await lockCatalog(tx, catalogId));
    await applyAssignments(tx, caller.actor, catalogId, assignments);
    return assignments.length;
  });
}
