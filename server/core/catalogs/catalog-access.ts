import { LineamentError } from '@/engine/base/errors';
import type { Actor } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Prisma, User } from '@/server/platform/db/generated/client';
import { requireCatalog } from './lock-catalog';

// Admins see every catalog, since they could add themselves to any. Everybody else sees those that are
// not limited, and those that they are a member of. A token sees what its owner sees.

/** For the audit trail. */
export const WAS_LIMITED = 'Limited the catalog to admins and chosen members';

/** The catalogs that somebody may see, as a condition for a query. */
export function visibleTo({ id, role }: Pick<Actor, 'id' | 'role'>): Prisma.CatalogWhereInput {
  if (role === 'admin') return {};
  if (!id || !role) return { id: { in: [] } };
  return { OR: [{ isLimited: false }, { members: { some: { userId: id } } }] };
}

/** The people who may see a catalog, by name. Nobody, if there is no team or no such catalog. */
export async function whoMaySee(db: Db | Transaction, catalogId: string): Promise<User[]> {
  const catalog = await db.catalog.findUnique({ where: { id: catalogId }, select: { isLimited: true } });
  if (!catalog) return [];
  return db.user.findMany({
    where: catalog.isLimited ? { OR: [{ role: 'admin' }, { memberships: { some: { catalogId } } }] } : {},
    orderBy: { name: 'asc' },
  });
}

/** One query and one refusal serve a hidden catalog and one that does not exist, so neither can be told from the other. */
export async function requireVisible(
  { db, actor }: { db: Db; actor: Actor },
  catalogId: string,
): Promise<void> {
  if (actor.role === 'admin') return;
  const where = { AND: [{ id: catalogId }, visibleTo(actor)] };
  requireCatalog(await db.catalog.findFirst({ where, select: { id: true } }));
}

/** Comes before limiting a catalog. */
export async function requireTeam(db: Db | Transaction): Promise<void> {
  if ((await db.user.count()) === 0)
    throw new LineamentError('conflict', 'This console has no sign-in, so it has no members to choose from.');
}
