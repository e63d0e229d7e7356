import { TEAM_TRAIL } from '@/engine/reports/audit-labels';
import type { Actor } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';

/** Changes to the team take turns, so that two admins cannot remove each other. Take it before a catalog's lock. */
export async function lockTeam(tx: Transaction, mode: 'shared' | 'exclusive' = 'exclusive'): Promise<void> {
  if (mode === 'shared') await tx.$executeRaw`LOCK TABLE "User" IN SHARE MODE`;
  else await tx.$executeRaw`LOCK TABLE "User" IN SHARE ROW EXCLUSIVE MODE`;
}

export async function recordTeamEvent(tx: Db | Transaction, actor: Actor, summary: string): Promise<void> {
  await tx.auditEntry.create({
    data: { catalogId: TEAM_TRAIL, actor: actor.name, action: 'team', summary, policyVersion: 0 },
  });
}
