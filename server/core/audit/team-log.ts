import type { Caller } from '@/server/core/caller';
import type { Actor } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { TeamEvent } from '@/server/platform/db/generated/client';

const PAGE_SIZE = 50;

export type TeamLine = Omit<TeamEvent, 'at'> & { at: string };

/** Changes to the team take turns, so that two admins cannot remove each other. Take it before a catalog's lock. */
export async function lockTeam(tx: Transaction, mode: 'shared' | 'exclusive' = 'exclusive'): Promise<void> {
  if (mode === 'shared') await tx.$executeRaw`LOCK TABLE "User" IN SHARE MODE`;
  else await tx.$executeRaw`LOCK TABLE "User" IN SHARE ROW EXCLUSIVE MODE`;
}

export async function recordTeamEvent(tx: Db | Transaction, actor: Actor, summary: string): Promise<void> {
  await tx.teamEvent.create({ data: { actor: actor.name, summary } });
}

/** Newest first. */
export async function listTeamEvents(
  { db }: Caller,
  { cursor }: { cursor?: number | null },
): Promise<{ lines: TeamLine[]; nextCursor: number | null }> {
  const rows = await db.teamEvent.findMany({
    where: cursor ? { id: { lt: cursor } } : {},
    orderBy: { id: 'desc' },
    take: PAGE_SIZE + 1,
  });
  const lines = rows.slice(0, PAGE_SIZE).map((row) => ({ ...row, at: row.at.toISOString() }));
  return { lines, nextCursor: rows.length > PAGE_SIZE ? (lines.at(-1)?.id ?? null) : null };
}
