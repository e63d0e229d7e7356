import { groupBy, isPresent, pick, unique } from '@/engine/base/collections';
import type { Clock } from '@/engine/findings/due-dates';
import { type TrackedFinding, whenFound } from '@/engine/findings/lifecycle';
import { rescaled } from '@/engine/findings/scale';
import { SYSTEM } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { Finding } from '@/server/platform/db/generated/client';
import { type Dismissal, dismissalOf, knownOf, type Sighting } from './stored-finding';

const ROWS_PER_READ = 1000;

export interface Tracked
  extends TrackedFinding,
    Pick<Finding, 'id' | 'digest' | 'firstSeverity' | 'assigneeId' | 'isHandPicked' | 'lastSeenScanId'>,
    Clock {
  dismissal: Dismissal | null;
}

type Stored = Tracked & Pick<Finding, 'aliasIds'>;

interface Tracker {
  /** The stored finding that a scanned one continues, which takes its id. */
  claim(found: Sighting): Promise<Tracked | undefined>;
  unclaimed(): Tracked[];
}

/** A finding's id changes when its asset gains an alias, an upstream or a second shard. Its history follows it. */
export async function trackFindings(
  tx: Transaction,
  catalogId: string,
  findings: readonly Sighting[],
): Promise<Tracker> {
  const rows = await readTracked(tx, catalogId);
  const unclaimed = new Map(rows.map((row) => [row.id, row]));
  const idByAlias = new Map(rows.flatMap(({ id, aliasIds }) => aliasIds.map((alias) => [alias, id])));
  const foundIds = new Set(findings.map(({ id }) => id));

  return {
    unclaimed: () => [...unclaimed.values()],
    async claim(found) {
      const { id, aliasIds, isOfShards } = found;
      const formerIds = (isOfShards ? [id, ...aliasIds] : [id]).map((one) => idByAlias.get(one));
      const candidates = unique([id, ...aliasIds, ...formerIds.filter(isPresent)])
        .filter((name) => name === id || !foundIds.has(name))
        .flatMap((name) => unclaimed.get(name) ?? [])
        .map((row) => onTodaysScale(row, found));
      const [heir, ...absorbed] = isOfShards ? decidedFirst(candidates, found) : candidates.slice(0, 1);
      if (!heir) return undefined;
      for (const row of [heir, ...absorbed]) unclaimed.delete(row.id);
      const merged = absorbed.length > 0 ? await absorb(tx, catalogId, heir, absorbed) : heir;
      if (heir.id !== id) await tx.finding.updateMany({ where: { catalogId, id: heir.id }, data: { id } });
      return merged;
    },
  };
}

async function readTracked(tx: Transaction, catalogId: string): Promise<Stored[]> {
  const stored: Stored[] = [];
  while (true) {
    const rows = await tx.finding.findMany({
      where: { catalogId, id: { gt: stored.at(-1)?.id ?? '' } },
      orderBy: { id: 'asc' },
      take: ROWS_PER_READ,
      select: {
        ...{ id: true, aliasIds: true, status: true, accepted: true, severity: true, firstSeverity: true },
        ...{ extent: true, dismissal: true, known: true, digest: true, assigneeId: true, wasAccepted: true },
        ...{ lastSeenScanId: true, isHandPicked: true, dueAt: true, daysLeft: true },
      },
    });
    for (const row of rows) stored.push({ ...row, dismissal: dismissalOf(row), known: knownOf(row) });
    if (rows.length < ROWS_PER_READ) return stored;
  }
}

function onTodaysScale(row: Tracked, { detector, severity }: Sighting): Tracked {
  if (row.firstSeverity) return row;
  const dismissal = row.dismissal && rescaled(row.dismissal, detector, severity);
  const known = row.known && rescaled(row.known, detector, severity);
  return { ...rescaled(row, detector, severity), dismissal, known };
}

/** Of the findings that were stored for single shards, one whose decision still holds speaks for the table. */
function decidedFirst(rows: readonly Tracked[], found: Sighting): Tracked[] {
  const byFate = groupBy(rows, (row) => {
    const { status, accepted } = whenFound(row, found);
    return accepted ? 'accepted' : status;
  });
  return (['dismissed', 'accepted', 'open', 'regressed'] as const).flatMap((fate) => byFate.get(fate) ?? []);
}

/** What people did about the others moves to the heir, so that an approval can still be undone. */
async function absorb(
  tx: Transaction,
  catalogId: string,
  heir: Tracked,
  others: Tracked[],
): Promise<Tracked> {
  const data = { findingId: heir.id };
  for (const ids of batchesOf(others.map(({ id }) => id))) {
    const where = { catalogId, findingId: { in: ids } };
    await tx.approval.updateMany({ where, data });
    await tx.comment.updateMany({ where, data });
    await tx.findingEvent.updateMany({ where: { ...where, actor: { not: SYSTEM.name } }, data });
    await tx.finding.deleteMany({ where: { catalogId, id: { in: ids } } });
  }
  const all = [heir, ...others];
  const choices = [
    ...all.filter(({ isHandPicked }) => isHandPicked),
    ...all.filter(({ assigneeId }) => assigneeId),
  ];
  const assignment = pick(choices[0] ?? heir, ['assigneeId', 'isHandPicked']);
  await tx.finding.updateMany({ where: { catalogId, id: heir.id }, data: assignment });
  return { ...heir, ...assignment };
}
