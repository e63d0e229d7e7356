import type { Caller } from '@/server/core/caller';
import { tryLockCatalog } from '@/server/core/catalogs/lock-catalog';
import { applyChange } from '@/server/core/findings/apply-change';
import { policyOf } from '@/server/core/policy/catalog-policy';
import { nameOf } from '@/server/platform/actors';
import type { Transaction } from '@/server/platform/db/database';
import { type Catalog, Prisma, type User } from '@/server/platform/db/generated/client';
import { applyAssignments } from './apply-assignments';
import { openRouter, whoCanAct } from './open-router';

export const SHUT_OUT = 'can no longer see this catalog';

/**
 * Takes a catalog's findings from those of these people who can no longer act on them, and routes the unresolved
 * ones anew. Call it after the change, with the team and the catalog locked. `why` follows a person's name.
 */
export async function handOnFindings(
  tx: Transaction,
  caller: Caller,
  catalog: Catalog,
  { people, why }: { people: readonly User[]; why: string },
): Promise<void> {
  const catalogId = catalog.id;
  const able = new Set((await whoCanAct(tx, catalogId)).map(({ id }) => id));
  for (const person of people.filter(({ id }) => !able.has(id))) {
    const cause = `${nameOf(person)} ${why}`;
    const held = await tx.finding.findMany({
      where: { catalogId, assigneeId: person.id, status: { not: 'resolved' } },
      select: { id: true, detector: true, asset: true, root: true },
    });
    const route = held.length > 0 ? await openRouter(tx, catalogId, policyOf(catalog, caller).routing) : null;
    const assignments = (route?.(held) ?? []).map((one) => ({ ...one, note: `${cause}. ${one.note}` }));
    await applyAssignments(tx, caller.actor, catalogId, assignments, cause);
    await applyChange(tx, caller.actor, {
      catalogId,
      set: Prisma.sql`"assigneeId" = NULL, "isHandPicked" = false`,
      where: Prisma.sql`"assigneeId" = ${person.id}`,
      event: 'unassigned',
      note: cause,
    });
  }
}

/** Locks even the catalogs in which they hold nothing, since a scan may be routing findings to them just now. */
export async function handOnEverywhere(
  tx: Transaction,
  caller: Caller,
  person: User,
  why: string,
): Promise<void> {
  for (const { id } of await tx.catalog.findMany({ select: { id: true }, orderBy: { id: 'asc' } })) {
    const catalog = await tryLockCatalog(tx, id);
    if (catalog) await handOnFindings(tx, caller, catalog, { people: [person], why });
  }
}
