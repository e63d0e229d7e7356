import { LineamentError } from '@/engine/base/errors';
import { lockTeam } from '@/server/core/audit/team-log';
import type { Caller } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { type Actor, LOCAL_USER, nameOf } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import { Prisma } from '@/server/platform/db/generated/client';
import { applyChange } from './triage';

export interface Assignee {
  id: string;
  name: string;
  /** Null for the local user. */
  email: string | null;
}

/** The team or, where there is none, the local user. */
export async function listAssignees(db: Db | Transaction): Promise<Assignee[]> {
  const people = await db.user.findMany({
    select: { id: true, name: true, email: true },
    orderBy: { name: 'asc' },
  });
  return people.length > 0 ? people : [{ id: LOCAL_USER.id, name: LOCAL_USER.name, email: null }];
}

/** Returns how many findings changed hands. Null leaves them to nobody. */
export function assignFindings(
  { db, actor }: Caller,
  { catalogId, ids, assigneeId }: { catalogId: string; ids: string[]; assigneeId: string | null },
): Promise<number> {
  return db.$transaction(async (tx) => {
    await lockTeam(tx, 'shared');
    await lockCatalog(tx, catalogId);
    const assignee = (await listAssignees(tx)).find(({ id }) => id === assigneeId);
    if (assigneeId !== null && !assignee)
      throw new LineamentError('not-found', 'That person is not on the team.');
    return applyChange(tx, actor, {
      catalogId,
      set: Prisma.sql`"assigneeId" = ${assigneeId}`,
      where: Prisma.sql`id = ANY(${ids}) AND "assigneeId" IS DISTINCT FROM ${assigneeId}`,
      event: assignee ? 'assigned' : 'unassigned',
      note: assignee && `To ${nameOf(assignee)}`,
    });
  });
}

/** Leaves a departing person's findings to nobody, and says so in each one's history. */
export async function releaseFindings(tx: Transaction, actor: Actor, leaver: Assignee): Promise<void> {
  const held = await tx.finding.groupBy({ by: ['catalogId'], where: { assigneeId: leaver.id } });
  for (const { catalogId } of held) {
    await lockCatalog(tx, catalogId);
    await applyChange(tx, actor, {
      catalogId,
      set: Prisma.sql`"assigneeId" = NULL`,
      where: Prisma.sql`"assigneeId" = ${leaver.id}`,
      event: 'unassigned',
      note: `${nameOf(leaver)} was removed from the team`,
    });
  }
}
