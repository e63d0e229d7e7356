import { unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { recordAudit } from '@/server/core/audit/record-audit';
import { lockTeam } from '@/server/core/audit/team-log';
import type { Caller, InCatalog } from '@/server/core/caller';
import { requireTeam, WAS_LIMITED, whoMaySee } from '@/server/core/catalogs/catalog-access';
import { lockCatalog, requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { handOnFindings, SHUT_OUT } from '@/server/core/findings/routing/hand-on';
import { nameOf } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { User } from '@/server/platform/db/generated/client';

export interface Access {
  /** Who sees the catalog besides admins. Null means the whole team. */
  memberIds: string[] | null;
}

export async function getAccess({ db }: Caller, { catalogId }: InCatalog): Promise<Access> {
  return { memberIds: (await membersOf(db, catalogId))?.map(({ id }) => id) ?? null };
}

export function setAccess(caller: Caller, { catalogId, memberIds }: InCatalog & Access): Promise<void> {
  const { db, actor } = caller;
  return db.$transaction(async (tx) => {
    await lockTeam(tx);
    const catalog = await lockCatalog(tx, catalogId);
    const chosen = memberIds && (await findPeople(tx, unique(memberIds)));
    const summaries = describeChange(await membersOf(tx, catalogId), chosen);
    const sawIt = await whoMaySee(tx, catalogId);

    await tx.catalogMember.deleteMany({ where: { catalogId } });
    await tx.catalogMember.createMany({ data: (chosen ?? []).map(({ id }) => ({ catalogId, userId: id })) });
    await tx.catalog.update({ where: { id: catalogId }, data: { isLimited: chosen !== null } });
    await recordAudit(
      tx,
      catalogId,
      actor,
      summaries.map((summary) => ({ action: 'access', summary })),
    );
    await handOnFindings(tx, caller, catalog, { people: sawIt, why: SHUT_OUT });
  });
}

async function membersOf(db: Db | Transaction, catalogId: string): Promise<User[] | null> {
  const { isLimited, members } = requireCatalog(
    await db.catalog.findUnique({
      where: { id: catalogId },
      select: { isLimited: true, members: { select: { user: true }, orderBy: { user: { name: 'asc' } } } },
    }),
  );
  return isLimited ? members.map(({ user }) => user) : null;
}

async function findPeople(tx: Transaction, ids: string[]): Promise<User[]> {
  await requireTeam(tx);
  const people = await tx.user.findMany({ where: { id: { in: ids } }, orderBy: { name: 'asc' } });
  if (people.length === ids.length) return people;
  throw new LineamentError('not-found', 'Somebody you chose is not on the team. Nothing was changed.');
}

function describeChange(before: User[] | null, after: User[] | null): string[] {
  if (!after) return before ? ['Opened the catalog to the whole team'] : [];
  return [
    ...(before ? [] : [WAS_LIMITED]),
    ...without(after, before ?? []).map((person) => `Added ${nameOf(person)} to its members`),
    ...without(before ?? [], after).map((person) => `Removed ${nameOf(person)} from its members`),
  ];
}

function without(people: User[], others: User[]): User[] {
  const ids = new Set(others.map(({ id }) => id));
  return people.filter(({ id }) => !ids.has(id));
}
