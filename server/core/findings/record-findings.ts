import { isDeepStrictEqual } from 'node:util';
import { isPresent } from '@/engine/base/collections';
import { type Clock, type ClockContext, clockAfterScan } from '@/engine/findings/due-dates';
import { type HiddenStanding, isAccepted, needsAttention, whenFound } from '@/engine/findings/lifecycle';
import type { Policy } from '@/engine/policy/policy';
import { noticeAssignments } from '@/server/core/outbox/notices';
import { SYSTEM } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { FindingEvent } from '@/server/platform/db/generated/client';
import { pauseClock } from './due-dates';
import { type OwnerGroups, saveOwnerGroups } from './routing/open-router';
import { routeScanned } from './routing/route-scanned';
import { type Attempt, upsertStaged } from './staged-findings';
import type { Dismissal, Sighting } from './stored-finding';
import { type Tracked, trackFindings } from './track-findings';

/** A statement keeps the embedded database's readers waiting, and a finding has many indexes and triggers. */
const FINDINGS_PER_WRITE = 125;

export interface ScanFindings {
  findings: Sighting[];
  /** The earlier findings over whose assets their detector really ran. */
  recheckedIds: string[];
  ownerGroups: OwnerGroups;
}

/** The good scan before, and what people have done since. */
interface Since {
  previousId: number | null;
  /** The one that the scan ran under. */
  policy: Policy;
  isPolicyNew: boolean;
  fixUndoneIds: ReadonlySet<string>;
}

type Event = Pick<FindingEvent, 'findingId' | 'kind' | 'note' | 'dueAt'>;

/** The part of a row that its history decides. An assignee is given only to a row that has none. */
type History = Pick<
  Tracked,
  'id' | 'digest' | 'status' | 'accepted' | 'known' | 'dismissal' | 'firstSeverity' | keyof Clock
> & { assigneeId?: string };

/** What a scan changes about one finding that it reports. */
interface Step {
  found: Sighting;
  history: History;
  event: Event | null;
  /** It has just come into the inbox, and nobody has had a say in who gets it. */
  needsRouting: boolean;
}

/** Moves every stored finding of a catalog on by one scan. */
export async function recordFindings(
  tx: Transaction,
  scan: Attempt,
  { findings, recheckedIds, ownerGroups }: ScanFindings,
  since: Since,
): Promise<void> {
  const { catalogId } = scan;
  // Every scan that keeps time saves the groups, so this is a catalog's first, or its first since due dates came.
  const isStart = (await tx.ownerGroups.count({ where: { catalogId } })) === 0;
  await saveOwnerGroups(tx, catalogId, ownerGroups);
  const time = { policy: since.policy.dueDates, now: Date.now(), isStart };
  const tracker = await trackFindings(tx, catalogId, findings);
  const steps: Step[] = [];
  const seenAgain: string[] = [];
  for (const found of findings) {
    const tracked = await tracker.claim(found);
    const step = stepOf(tracked, found, since, time);
    if (step) steps.push(step);
    else if (tracked?.lastSeenScanId !== null) seenAgain.push(found.id);
  }
  await route(tx, scan, steps, since.policy);

  const histories = (isStaged: boolean): History[] =>
    steps.filter(({ found }) => found.isStaged === isStaged).map(({ history }) => history);
  for (const batch of batchesOf(histories(true), FINDINGS_PER_WRITE)) await upsertStaged(tx, scan, batch);
  for (const batch of batchesOf(histories(false), FINDINGS_PER_WRITE))
    await updateHistories(tx, catalogId, batch);

  const rechecked = new Set(recheckedIds);
  const resolved = tracker.unclaimed().filter(({ id, status }) => status !== 'resolved' && rechecked.has(id));
  for (const batch of batchesOf(resolved, FINDINGS_PER_WRITE)) await resolve(tx, catalogId, batch);
  const unseen = tracker.unclaimed().flatMap(({ id, lastSeenScanId }) => (lastSeenScanId === null ? id : []));
  for (const ids of batchesOf([...unseen, ...seenAgain], FINDINGS_PER_WRITE))
    await tx.$executeRaw`
      UPDATE "Finding" SET "lastSeenScanId" = CASE WHEN "lastSeenScanId" IS NULL THEN ${since.previousId}::int END
      WHERE "catalogId" = ${catalogId} AND id = ANY(${ids})`;

  const events = [
    ...steps.flatMap(({ event }) => event ?? []),
    ...resolved.map(({ id }): Event => ({ findingId: id, kind: 'resolved', note: null, dueAt: null })),
  ];
  for (const batch of batchesOf(events)) await insertEvents(tx, scan, batch);
}

/** Null where the finding is as it is stored. */
function stepOf(
  tracked: Tracked | undefined,
  found: Sighting,
  { isPolicyNew, fixUndoneIds }: Since,
  time: ClockContext,
): Step | null {
  const { id, digest, severity, setAside } = found;
  const isFixUndone = tracked !== undefined && fixUndoneIds.has(tracked.id);
  const transition = whenFound(tracked, found, { setAside, isPolicyNew, isFixUndone });
  const { event, note, status, accepted, known, returnsTo } = transition;
  const clock = clockAfterScan(tracked, { status, accepted, severity, event }, time);
  const kind = event ?? (clock.dueAt && !tracked?.dueAt ? 'rescheduled' : null);
  if (
    !kind &&
    tracked?.firstSeverity &&
    tracked.digest === digest &&
    tracked.status === status &&
    tracked.accepted === accepted &&
    isDeepStrictEqual(tracked.known, known)
  )
    return null;
  const isFree = !tracked || (tracked.assigneeId === null && !tracked.isHandPicked);
  return {
    found,
    history: {
      ...{ id, digest, status, accepted, known, ...clock },
      firstSeverity: tracked?.firstSeverity ?? severity,
      dismissal: returnsTo ? policyDismissal(found, returnsTo) : ownDismissal(tracked, found),
    },
    event: kind && { findingId: id, kind, note, dueAt: clock.dueAt },
    needsRouting: event !== null && isFree && needsAttention(transition),
  };
}

/** Adds the assignee to each step's row and the reason to its event, so that routing writes nothing of its own. */
async function route(tx: Transaction, scan: Attempt, steps: readonly Step[], policy: Policy): Promise<void> {
  const waiting = new Map(steps.filter((step) => step.needsRouting).map((step) => [step.found.id, step]));
  const sightings = [...waiting.values()].map(({ found }) => found);
  const assignments = await routeScanned(tx, scan, sightings, policy.routing);
  for (const { id, assigneeId, note } of assignments) {
    const step = waiting.get(id);
    if (!step?.event) continue;
    step.history.assigneeId = assigneeId;
    step.event.note = [step.event.note, note].filter(isPresent).join(' ');
  }
  await noticeAssignments(tx, SYSTEM, scan.catalogId, assignments);
}

/** The dismissal stays, so that a finding which flickers does not return to the inbox. */
async function resolve(tx: Transaction, catalogId: string, batch: Tracked[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Finding" SET status = 'resolved', accepted = false, known = NULL, ${pauseClock()},
      "wasAccepted" = id = ANY(${batch.filter(isAccepted).map(({ id }) => id)})
    WHERE "catalogId" = ${catalogId} AND id = ANY(${batch.map(({ id }) => id)})`;
}

/** Prisma's createMany takes ten times as long to build this statement as Postgres takes to run it. */
async function insertEvents(tx: Transaction, scan: Attempt, batch: Event[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "FindingEvent" ("catalogId", "scanId", actor, at, "findingId", kind, note, "dueAt")
    SELECT ${scan.catalogId}, ${scan.id}, ${SYSTEM.name}, ${new Date().toISOString()}::timestamptz, "findingId", kind, note, "dueAt"
    FROM jsonb_populate_recordset(NULL::"FindingEvent", ${JSON.stringify(batch)}::jsonb)`;
}

function policyDecision({ setAside }: Sighting): Dismissal['setAside'] {
  return setAside
    ? { ...setAside, by: setAside.by ?? 'the policy', at: new Date().toISOString() }
    : undefined;
}

function policyDismissal(found: Sighting, before: HiddenStanding): Dismissal | null {
  const decision = policyDecision(found);
  return decision ? { ...decision, severity: found.severity, extent: found.extent, before } : null;
}

/** A person's dismissal notes whether the policy hides the finding too, so that ending it needs no scan. */
function ownDismissal(tracked: Tracked | undefined, found: Sighting): Dismissal | null {
  if (!tracked?.dismissal) return null;
  return { ...tracked.dismissal, setAside: policyDecision(found) };
}

/** For findings that the scan found as they are stored. One statement for many rows, which Prisma cannot make. */
async function updateHistories(tx: Transaction, catalogId: string, batch: History[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Finding" f SET
      "firstSeverity" = h."firstSeverity", status = h.status, accepted = h.accepted, "wasAccepted" = false,
      known = h.known, "lastSeenScanId" = NULL, "dueAt" = h."dueAt", "daysLeft" = h."daysLeft",
      "assigneeId" = coalesce(f."assigneeId", h."assigneeId"),
      dismissal = CASE WHEN h.status = 'dismissed' THEN h.dismissal END,
      "dismissedUntil" = CASE WHEN h.status = 'dismissed' THEN f."dismissedUntil" END
    FROM jsonb_populate_recordset(NULL::"Finding", ${JSON.stringify(batch)}::jsonb) h
    WHERE f."catalogId" = ${catalogId} AND f.id = h.id`;
}
