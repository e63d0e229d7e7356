import { LineamentError } from '@/engine/base/errors';
import { roleMay } from '@/engine/base/permissions';
import { lockTeam } from '@/server/core/audit/team-log';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { noticeAssignments } from '@/server/core/outbox/notices';
import { LOCAL_USER, nameOf } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import { Prisma } from '@/server/platform/db/generated/client';
import { applyChange } from './apply-change';
import { whoCanAct } from './routing/open-router';

export interface Assignee {
  id: string;
  name: string;
  /** Null for the local user. */
  email: string | null;
}

/** Those who can act on findings, in one catalog if it is given. Where there is no team, the local user. */
export async function listAssignees(db: Db | Transaction, catalogId?: string): Promise<Assignee[]> {
  const team = await db.user.findMany({ orderBy: { name: 'asc' } });
  if (team.length === 0) return [{ id: LOCAL_USER.id, name: LOCAL_USER.name, email: null }];
  const able = catalogId
    ? await whoCanAct(db, catalogId)
    : team.filter(({ role }) => roleMay(role, 'triage'));
  return able.map(({ id, name, email }) => ({ id, name, email }));
}

/** Returns how many findings changed hands. Null leaves them to nobody, and routing then leaves them too. */
export function assignFindings(
  { db, actor }: Caller,
  { catalogId, ids, assigneeId }: InCatalog & { ids: string[]; assigneeId: string | null },
): Promise<number> {
  return db.$transaction(async (tx) => {
    await lockTeam(tx, 'shared');
    await lockCatalog(tx, catalogId);
    const assignee = assigneeId === null ? undefined : await requireAssignee(tx, catalogId, assigneeId);
    const where = Prisma.sql`id = ANY(${ids}) AND "assigneeId" IS DISTINCT FROM ${assigneeId}`;
    const moving = await tx.$queryRaw<
      { id: string }[]
    >`SELECT id FROM "Finding" WHERE "catalogId" = ${catalogId} AND ${where}`;
    await noticeAssignments(
      tx,
      actor,
      catalogId,
      moving.map(({ id }) => ({ id, assigneeId })),
    );
    return applyChange(tx, actor, {
      catalogId,
      set: Prisma.sql`"assigneeId" = ${assigneeId}, "isHandPicked" = true`,
      where,
      event: assignee ? 'assigned' : 'unassigned',
      note: assignee && `To ${nameOf(assignee)}`,
    });
  });
}

async function requireAssignee(tx: Transaction, catalogId: string, id: string): Promise<Assignee> {
  const assignee = (await listAssignees(tx, catalogId)).find((person) => person.id === id);
  if (assignee) return assignee;
  const user = await tx.user.findUnique({ where: { id } });
  if (!user) throw new LineamentError('not-found', 'That person is not on the team.');
  const obstacle = roleMay(user.role, 'triage') ? 'cannot see this catalog' : `is a ${user.role}`;
  throw new LineamentError('conflict', `${user.name} ${obstacle}, and so could not act on a finding.`);
}
