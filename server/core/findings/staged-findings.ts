import type { Db, Transaction } from '@/server/platform/db/database';
import type { Scan } from '@/server/platform/db/generated/client';

// Parsing and compressing findings is most of saving them. That is done beforehand, in statements short enough
// for others to get in between, and the scan's one transaction only copies the result.

const ROWS_PER_STATEMENT = 200;

export type Attempt = Pick<Scan, 'id' | 'attempts' | 'catalogId'>;

/** `json` is a list of ScannedFinding. */
export async function stageFindings(db: Db, scan: Attempt, json: string): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "StagedFinding" ("scanId", attempt, id, detail, proposal, rest)
    SELECT ${scan.id}, ${scan.attempts}, row ->> 'id', row -> 'detail', row -> 'proposal', row - 'detail' - 'proposal'
    FROM jsonb_array_elements(${json}::jsonb) AS row`;
}

/** Puts staged findings in place. Each of `rows` has a finding's id, and the columns that its history decides. */
export async function upsertStaged(tx: Transaction, scan: Attempt, rows: readonly object[]): Promise<void> {
  const count = await tx.$executeRaw`
    INSERT INTO "Finding" (
      "catalogId", id, "firstSeenAt", detail, proposal, "aliasIds", detector, severity, score, asset, columns, extent,
      traced, subjects, assets, platforms, domains, environments, owners, "searchText", headline, memory,
      "policyScanId", digest, "firstSeverity", status, accepted, known, dismissal, root, "ownerEmails",
      "assigneeId", "dueAt", "daysLeft")
    SELECT
      ${scan.catalogId}, s.id, ${new Date().toISOString()}::timestamptz, s.detail, s.proposal, f."aliasIds",
      f.detector, f.severity, f.score, f.asset, f.columns, f.extent, f.traced, f.subjects, f.assets, f.platforms,
      f.domains, f.environments, f.owners, f."searchText", f.headline, f.memory, f."policyScanId",
      h.digest, h."firstSeverity", h.status, h.accepted, h.known, h.dismissal, f.root, f."ownerEmails",
      h."assigneeId", h."dueAt", h."daysLeft"
    FROM jsonb_populate_recordset(NULL::"Finding", ${JSON.stringify(rows)}::jsonb) h
    -- The limit keeps this a look-up by key, since the planner knows nothing of rows that were staged just now.
    CROSS JOIN LATERAL (SELECT * FROM "StagedFinding"
      WHERE "scanId" = ${scan.id} AND attempt = ${scan.attempts} AND id = h.id LIMIT 1) s
    CROSS JOIN LATERAL jsonb_populate_record(NULL::"Finding", s.rest) f
    ON CONFLICT ("catalogId", id) DO UPDATE SET
      "aliasIds" = excluded."aliasIds", severity = excluded.severity,
      "firstSeverity" = excluded."firstSeverity", score = excluded.score,
      asset = excluded.asset, columns = excluded.columns, extent = excluded.extent, traced = excluded.traced,
      subjects = excluded.subjects, assets = excluded.assets,
      platforms = excluded.platforms, domains = excluded.domains, environments = excluded.environments,
      owners = excluded.owners, "searchText" = excluded."searchText", headline = excluded.headline,
      detail = excluded.detail, memory = excluded.memory, proposal = excluded.proposal,
      status = excluded.status, accepted = excluded.accepted, "wasAccepted" = false,
      known = excluded.known, "policyScanId" = excluded."policyScanId",
      "lastSeenScanId" = NULL, digest = excluded.digest, root = excluded.root, "ownerEmails" = excluded."ownerEmails",
      "assigneeId" = coalesce("Finding"."assigneeId", excluded."assigneeId"),
      "dueAt" = excluded."dueAt", "daysLeft" = excluded."daysLeft",
      dismissal = CASE WHEN excluded.status = 'dismissed' THEN excluded.dismissal END,
      "dismissedUntil" = CASE WHEN excluded.status = 'dismissed' THEN "Finding"."dismissedUntil" END`;
  if (count !== rows.length) throw new Error('Some of the findings that the scan staged are gone');
}

/** Removes what a catalog's scans have staged, but for one that is under way. */
export async function dropStaged(db: Db, catalogId: string): Promise<void> {
  let removed: number;
  do {
    removed = await db.$executeRaw`
      DELETE FROM "StagedFinding" WHERE ctid = ANY(ARRAY(
        SELECT s.ctid FROM "StagedFinding" s JOIN "Scan" ON "Scan".id = s."scanId"
        WHERE "catalogId" = ${catalogId} AND (status <> 'running' OR attempts <> s.attempt)
        LIMIT ${ROWS_PER_STATEMENT}))`;
  } while (removed === ROWS_PER_STATEMENT);
}
