import * as z from 'zod';
import { endOfDay } from '@/engine/findings/due-dates';
import { nextRun, type Timing } from '@/server/automation/schedule/next-runs';
import { recordTeamEvent } from '@/server/core/audit/team-log';
import type { Caller, Services } from '@/server/core/caller';
import { queueNotice } from '@/server/core/outbox/notices';
import type { Transaction } from '@/server/platform/db/database';
import { type MailServer, Prisma } from '@/server/platform/db/generated/client';
import { asJson, fromJson } from '@/server/platform/db/storable';
import { requireMailServer } from './mail-server';
import { ownersWithDue } from './owner-mail';

/** A digest looks this far ahead, or as far as the next one if that is further. */
const LOOK_AHEAD_DAYS = 3;

const timingSchema = z.object({ cron: z.string(), timeZone: z.string() });
const timingOf = ({ digest }: MailServer): Timing => fromJson(timingSchema, digest);

export interface DigestView extends Timing {
  nextRunAt: string;
}

export async function getDigest({ db }: Caller): Promise<DigestView | null> {
  const server = await db.mailServer.findFirst();
  return server?.nextDigestAt ? { ...timingOf(server), nextRunAt: server.nextDigestAt.toISOString() } : null;
}

/** A null timing switches it off. */
export async function setDigest({ db, actor }: Caller, { timing }: { timing: Timing | null }): Promise<void> {
  const data = {
    digest: timing ? asJson(timing) : Prisma.DbNull,
    nextDigestAt: timing && nextRun(timing, new Date()),
  };
  await db.$transaction(async (tx) => {
    await requireMailServer(tx);
    await tx.mailServer.updateMany({ data });
    const summary = timing
      ? `Scheduled the digest for ${timing.cron}, in ${timing.timeZone}`
      : 'Stopped the digest';
    await recordTeamEvent(tx, actor, summary);
  });
}

/**
 * Queues everybody's digest, and moves its time on in the same transaction, so that one process does it, once.
 * Nobody gets two on one day, however its time is changed, nor one while their last still waits to be sent.
 */
export async function queueDueDigests({ db }: Pick<Services, 'db'>, now = new Date()): Promise<void> {
  const server = await db.mailServer.findFirst({ where: { nextDigestAt: { lte: now } } });
  if (!server) return;
  const timing = timingOf(server);
  const next = nextRun(timing, now);
  const dueBy = new Date(Math.max(next.getTime(), endOfDay(now.getTime(), LOOK_AHEAD_DAYS).getTime()));
  const key = `digest ${now.toLocaleDateString('en-CA', { timeZone: timing.timeZone })}`;
  await db.$transaction(async (tx) => {
    const { count } = await tx.mailServer.updateMany({
      where: { nextDigestAt: server.nextDigestAt },
      data: { nextDigestAt: next },
    });
    if (count === 0) return;
    const earlier = await tx.delivery.findMany({
      where: {
        OR: [{ covers: { has: key } }, { status: 'pending', message: { path: ['type'], equals: 'digest' } }],
      },
      select: { recipient: true },
    });
    const served = new Set(earlier.map(({ recipient }) => recipient));
    for (const recipient of [...(await membersWithDue(tx, dueBy, now)), ...(await ownersWithDue(tx, dueBy))])
      if (!served.has(recipient))
        await queueNotice(tx, { type: 'digest', dueBy: dueBy.toISOString() }, { recipient, covers: [key] });
  });
}

/** Admins also hear of what is overdue and nobody's. */
async function membersWithDue(tx: Transaction, dueBy: Date, now: Date): Promise<string[]> {
  const rows = await tx.$queryRaw<{ email: string }[]>`
    SELECT email FROM "User" u WHERE NOT 'digest' = ANY("mutedMail")
      AND (EXISTS (SELECT FROM "Finding" WHERE "assigneeId" = u.id AND "dueAt" <= ${dueBy.toISOString()}::timestamptz)
        OR role = 'admin'
          AND EXISTS (SELECT FROM "Finding" WHERE "assigneeId" IS NULL AND "dueAt" < ${now.toISOString()}::timestamptz))`;
  return rows.map(({ email }) => email);
}
