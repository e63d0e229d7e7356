import { isDeepStrictEqual } from 'node:util';
import { isAccepted, type Standing, type Transition, whenFound } from '@/engine/findings/lifecycle';
import { SYSTEM } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import { type Attempt, upsertStaged } from './staged-findings';
import type { Dismissal, Sighting } from './stored-finding';
import { type Tracked, trackFindings } from './track-findings';

export interface ScanFindings {
  findings: Sighting[];
  /** The earlier findings over whose assets their detector really ran. */
  recheckedIds: string[];
}

/** The good scan before, and what people have done since. */
interface Since {
  previousId: number | null;
  isPolicyNew: boolean;
  fixUndoneIds: ReadonlySet<string>;
}

interface Event {
  findingId: string;
  kind: NonNullable<Transition['event']>;
  note: string | null;
}

/** The part of a row that its history decides. */
type History = Pick<
  Tracked,
  'id' | 'digest' | 'status' | 'accepted' | 'known' | 'dismissal' | 'firstSeverity'
>;

/** Moves every stored finding of a catalog on by one scan. */
export async function recordFindings(
  tx: Transaction,
  scan: Attempt,
  { findings, recheckedIds }: ScanFindings,
  { previousId, isPolicyNew, fixUndoneIds }: Since,
): Promise<void> {
  const { catalogId } = scan;
  const tracker = await trackFindings(tx, catalogId, findings);
  const events: Event[] = [];
  const staged: History[] = [];
  const moved: History[] = [];
  const seenAgain: string[] = [];
  for (const found of findings) {
    const tracked = await tracker.claim(found);
    const isFixUndone = tracked !== undefined && fixUndoneIds.has(tracked.id);
    const transition = whenFound(tracked, found, { setAside: found.setAside, isPolicyNew, isFixUndone });
    const { event, note, status, accepted, known, returnsTo } = transition;
    if (event) events.push({ findingId: found.id, kind: event, note });
    if (
      !event &&
      tracked?.firstSeverity &&
      tracked.digest === found.digest &&
      tracked.status === status &&
      tracked.accepted === accepted &&
      isDeepStrictEqual(tracked.known, known)
    ) {
      if (tracked.lastSeenScanId !== null) seenAgain.push(found.id);
      continue;
    }
    (found.isStaged ? staged : moved).push({
      ...{ id: found.id, digest: found.digest, status, accepted, known },
      firstSeverity: tracked?.firstSeverity ?? found.severity,
      dismissal: returnsTo ? policyDismissal(found, returnsTo) : ownDismissal(tracked, found),
    });
  }
  for (const batch of batchesOf(staged)) await upsertStaged(tx, scan, batch);
  for (const batch of batchesOf(moved)) await updateHistories(tx, catalogId, batch);
  const unseen = tracker.unclaimed().flatMap(({ id, lastSeenScanId }) => (lastSeenScanId === null ? id : []));
  await tx.$executeRaw`
    UPDATE "Finding" SET "lastSeenScanId" = CASE WHEN "lastSeenScanId" IS NULL THEN ${previousId}::int END
    WHERE "catalogId" = ${catalogId} AND id = ANY(${[...unseen, ...seenAgain]})`;

  const rechecked = new Set(recheckedIds);
  const resolved = tracker.unclaimed().filter(({ id, status }) => status !== 'resolved' && rechecked.has(id));
  // The dismissal stays, so that a finding which flickers does not return to the inbox.
  await tx.$executeRaw`
    UPDATE "Finding" SET status = 'resolved', accepted = false, known = NULL,
      "wasAccepted" = id = ANY(${resolved.filter(isAccepted).map(({ id }) => id)})
    WHERE "catalogId" = ${catalogId} AND id = ANY(${resolved.map(({ id }) => id)})`;
  for (const { id } of resolved) events.push({ findingId: id, kind: 'resolved', note: null });

  for (const batch of batchesOf(events)) await insertEvents(tx, scan, batch);
}

/** Prisma's createMany takes ten times as long to build this statement as Postgres takes to run it. */
async function insertEvents(tx: Transaction, scan: Attempt, batch: Event[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "FindingEvent" ("catalogId", "scanId", actor, at, "findingId", kind, note)
    SELECT ${scan.catalogId}, ${scan.id}, ${SYSTEM.name}, ${new Date().toISOString()}::timestamptz, "findingId", kind, note
    FROM jsonb_populate_recordset(NULL::"FindingEvent", ${JSON.stringify(batch)}::jsonb)`;
}

function policyDecision({ setAside }: Sighting): Dismissal['setAside'] {
  return setAside
    ? { ...setAside, by: setAside.by ?? 'the policy', at: new Date().toISOString() }
    : undefined;
}

function policyDismissal(found: Sighting, before: Standing): Dismissal | null {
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
      known = h.known, "lastSeenScanId" = NULL,
      dismissal = CASE WHEN h.status = 'dismissed' THEN h.dismissal END,
      "dismissedUntil" = CASE WHEN h.status = 'dismissed' THEN f."dismissedUntil" END
    FROM jsonb_populate_recordset(NULL::"Finding", ${JSON.stringify(batch)}::jsonb) h
    WHERE f."catalogId" = ${catalogId} AND f.id = h.id`;
}
