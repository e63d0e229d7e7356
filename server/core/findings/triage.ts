import { formatMoment } from '@/engine/base/duration';
import { LineamentError } from '@/engine/base/errors';
import type { Caller } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { SYSTEM } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import { Prisma } from '@/server/platform/db/generated/client';
import { applyChange, type Change } from './apply-change';
import { pauseClock, resumeClock } from './due-dates';
import { IS_UNDECIDED } from './finding-filter';

interface Selection {
  catalogId: string;
  ids: string[];
}

const IS_ALSO_SET_ASIDE = Prisma.sql`(status = 'dismissed' AND dismissal -> 'setAside' IS NOT NULL)`;
const STILL_SET_ASIDE = Prisma.sql`CASE WHEN status = 'dismissed' THEN 'The policy still sets it aside.' END`;

/** Ends a person's dismissal. What the policy hides stays set aside, and takes this standing when it returns. */
function endDismissal(status: Prisma.Sql, accepted: Prisma.Sql): Prisma.Sql {
  const isBack = Prisma.sql`NOT ${IS_ALSO_SET_ASIDE} AND NOT ${accepted} AND ${status} <> 'resolved'`;
  return Prisma.sql`status = CASE WHEN ${IS_ALSO_SET_ASIDE} THEN status ELSE ${status} END, ${resumeClock(isBack)},
    accepted = ${accepted} AND NOT ${IS_ALSO_SET_ASIDE}, "dismissedUntil" = NULL,
    dismissal = CASE WHEN ${IS_ALSO_SET_ASIDE} THEN (dismissal - 'setAside') || (dismissal -> 'setAside')
      || jsonb_build_object('before', jsonb_build_object('status', ${status}, 'accepted', ${accepted})) END`;
}

// Each of these returns how many findings changed, so a repeated click is harmless.

export async function dismissFindings(
  caller: Caller,
  { catalogId, ids, reason, until }: Selection & { reason: string; until: Date | null },
): Promise<number> {
  if (until && until <= new Date())
    throw new LineamentError('bad-input', 'A dismissal must expire in the future.');
  const decision = JSON.stringify({ reason, by: caller.actor.name, at: new Date() });
  return decide(caller, {
    catalogId,
    set: Prisma.sql`status = 'dismissed', accepted = false, "dismissedUntil" = ${until?.toISOString() ?? null}::timestamptz,
      ${pauseClock()}, dismissal = ${decision}::jsonb || jsonb_build_object('severity', severity, 'extent', extent,
        'before', jsonb_build_object('status', status, 'accepted', accepted))`,
    where: Prisma.sql`${IS_UNDECIDED} AND id = ANY(${ids})`,
    event: 'dismissed',
    note: reason,
    suffix: until ? ` (until ${formatMoment(until.getTime())})` : '',
  });
}

/**
 * Takes back the last decision: a dismissed finding returns to where it was, and an accepted one to the inbox.
 * What the policy sets aside returns when that is edited.
 */
export function reopenFindings(caller: Caller, { catalogId, ids }: Selection): Promise<number> {
  return decide(caller, {
    catalogId,
    set: endDismissal(
      Prisma.sql`coalesce((dismissal #>> '{before,status}')::"FindingStatus", nullif(status, 'dismissed'), 'open')`,
      Prisma.sql`coalesce((dismissal #>> '{before,accepted}')::boolean, false)`,
    ),
    where: Prisma.sql`((status = 'dismissed' AND dismissal ->> 'cause' IS NULL) OR accepted) AND id = ANY(${ids})`,
    event: 'reopened',
    note: STILL_SET_ASIDE,
  });
}

/** Moves findings to the backlog: the given ones, or all that are undecided. */
export function acceptFindings(
  caller: Caller,
  { catalogId, ids }: { catalogId: string; ids: string[] | null },
): Promise<number> {
  return decide(caller, {
    catalogId,
    // Only what the analyst can see is accepted.
    set: Prisma.sql`accepted = true, known = NULL, ${pauseClock()}`,
    where: Prisma.sql`${IS_UNDECIDED} AND NOT accepted ${ids ? Prisma.sql`AND id = ANY(${ids})` : Prisma.empty}`,
    event: 'accepted',
  });
}

/** Called before findings are read or rescanned, so a dismissal ends on time without a timer. */
export async function expireDismissals(db: Db | Transaction, catalogId: string): Promise<void> {
  const now = new Date();
  if (
    !(await db.finding.findFirst({
      where: { catalogId, dismissedUntil: { lte: now } },
      select: { id: true },
    }))
  )
    return;
  await applyChange(db, SYSTEM, {
    catalogId,
    set: endDismissal(Prisma.sql`coalesce(nullif(status, 'dismissed'), 'open')`, Prisma.sql`false`),
    // The catalog is locked first, or this could deadlock with a scan over the tally.
    where: Prisma.sql`"dismissedUntil" <= ${now.toISOString()}::timestamptz
      AND EXISTS (SELECT FROM "Catalog" WHERE id = ${catalogId} FOR NO KEY UPDATE)`,
    event: 'expired',
    note: STILL_SET_ASIDE,
  });
}

async function decide({ db, actor, wakeWriter }: Caller, change: Change): Promise<number> {
  const changed = await db.$transaction(async (tx) => {
    await lockCatalog(tx, change.catalogId);
    return applyChange(tx, actor, change);
  });
  // Dismissals are part of the policy that may be stored in the catalog.
  wakeWriter(change.catalogId);
  return changed;
}
