import { isDeepStrictEqual } from 'node:util';
import { isAccepted, type Standing, type Transition, whenFound } from '@/engine/findings/lifecycle';
import { SYSTEM } from '@/server/platform/actors';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { Dismissal, ScannedFinding } from './stored-finding';
import { type Tracked, trackFindings } from './track-findings';

/** A finding is some 10 kB of JSON, and no request is answered while a batch is serialised. */
const FINDINGS_PER_STATEMENT = 50;

export interface ScanFindings {
  findings: ScannedFinding[];
  /** The earlier findings over whose assets their detector really ran. */
  recheckedIds: string[];
}

/** What people have done since the scan before. */
interface Since {
  isPolicyNew: boolean;
  fixUndoneIds: ReadonlySet<string>;
}

interface Event {
  findingId: string;
  kind: NonNullable<Transition['event']>;
  note: string | null;
}

type Update = ScannedFinding & Transition & Pick<Tracked, 'dismissal' | 'firstSeverity'>;

/** Moves every stored finding of a catalog on by one scan. */
export async function recordFindings(
  tx: Transaction,
  scan: { id: number; catalogId: string },
  { findings, recheckedIds }: ScanFindings,
  { isPolicyNew, fixUndoneIds }: Since,
): Promise<void> {
  const { catalogId } = scan;
  const tracker = await trackFindings(tx, catalogId, findings);
  const events: Event[] = [];
  const updates: Update[] = [];
  const unchanged: string[] = [];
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
      unchanged.push(found.id);
      continue;
    }
    updates.push({
      ...found,
      ...transition,
      firstSeverity: tracked?.firstSeverity ?? found.severity,
      dismissal: returnsTo ? policyDismissal(found, returnsTo) : ownDismissal(tracked, found),
    });
  }
  for (const batch of batchesOf(updates, FINDINGS_PER_STATEMENT)) await upsertFindings(tx, scan, batch);
  await tx.$executeRaw`UPDATE "Finding" SET "lastSeenScanId" = ${scan.id} WHERE "catalogId" = ${catalogId} AND id = ANY(${unchanged})`;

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
async function insertEvents(
  tx: Transaction,
  scan: { id: number; catalogId: string },
  batch: Event[],
): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "FindingEvent" ("catalogId", "scanId", actor, at, "findingId", kind, note)
    SELECT ${scan.catalogId}, ${scan.id}, ${SYSTEM.name}, ${new Date().toISOString()}::timestamptz, "findingId", kind, note
    FROM jsonb_populate_recordset(NULL::"FindingEvent", ${JSON.stringify(batch)}::jsonb)`;
}

function policyDecision({ setAside }: ScannedFinding): Dismissal['setAside'] {
  return setAside
    ? { ...setAside, by: setAside.by ?? 'the policy', at: new Date().toISOString() }
    : undefined;
}

function policyDismissal(found: ScannedFinding, before: Standing): Dismissal | null {
  const decision = policyDecision(found);
  return decision ? { ...decision, severity: found.severity, extent: found.extent, before } : null;
}

/** A person's dismissal notes whether the policy hides the finding too, so that ending it needs no scan. */
function ownDismissal(tracked: Tracked | undefined, found: ScannedFinding): Dismissal | null {
  if (!tracked?.dismissal) return null;
  return { ...tracked.dismissal, setAside: policyDecision(found) };
}

/** One statement for many rows, since Prisma has no bulk upsert. */
async function upsertFindings(
  tx: Transaction,
  scan: { id: number; catalogId: string },
  batch: Update[],
): Promise<void> {
  const rows = JSON.stringify(
    batch.map((row) => ({
      ...row,
      catalogId: scan.catalogId,
      lastSeenScanId: scan.id,
      firstSeenAt: new Date(),
      wasAccepted: false,
    })),
  );
  await tx.$executeRaw`
    INSERT INTO "Finding" SELECT * FROM jsonb_populate_recordset(NULL::"Finding", ${rows}::jsonb)
    ON CONFLICT ("catalogId", id) DO UPDATE SET
      "aliasIds" = excluded."aliasIds", severity = excluded.severity,
      "firstSeverity" = excluded."firstSeverity", score = excluded.score,
      asset = excluded.asset, columns = excluded.columns, extent = excluded.extent, traced = excluded.traced,
      subjects = excluded.subjects, assets = excluded.assets,
      platforms = excluded.platforms, domains = excluded.domains, environments = excluded.environments,
      owners = excluded.owners, "searchText" = excluded."searchText", headline = excluded.headline,
      detail = excluded.detail, memory = excluded.memory, proposal = excluded.proposal,
      status = excluded.status, accepted = excluded.accepted, "wasAccepted" = excluded."wasAccepted",
      known = excluded.known, "policyScanId" = excluded."policyScanId",
      "lastSeenScanId" = excluded."lastSeenScanId", digest = excluded.digest,
      dismissal = CASE WHEN excluded.status = 'dismissed' THEN excluded.dismissal END,
      "dismissedUntil" = CASE WHEN excluded.status = 'dismissed' THEN "Finding"."dismissedUntil" END`;
}
