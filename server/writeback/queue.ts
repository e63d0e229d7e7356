import type { Caller } from '@/server/core/caller';
import { expireDismissals } from '@/server/core/findings/triage';
import { Prisma } from '@/server/platform/db/generated/client';
import { type ProposalPreview, previewInFull, withoutChanges } from './preview-proposals';
import { IS_TAKEN_BACK } from './taken-back';

const PAGE_SIZE = 250;

const NEEDS_ATTENTION = Prisma.sql`f.status IN ('open', 'regressed') AND NOT f.accepted`;

/** An approval `a` that stands since its finding last appeared or got worse. One that fixed only a part does not. */
const IS_STANDING = Prisma.sql`a.kind = 'approval'
  AND a.status <> 'failed' AND (a.verdict IS NULL OR a.verdict = 'ineffective')
  AND NOT ${IS_TAKEN_BACK}
  AND NOT EXISTS (
    SELECT 1 FROM "FindingEvent" e
    WHERE e."catalogId" = a."catalogId" AND e."findingId" = a."findingId"
      AND e.kind IN ('regressed', 'worsened', 'reopened', 'expired') AND e.at > a."finishedAt")`;

/** Findings `f` that need attention, and have no standing approval. */
export function awaitingApproval(catalogId: string): Prisma.Sql {
  return Prisma.sql`f."catalogId" = ${catalogId} AND ${NEEDS_ATTENTION} AND NOT EXISTS (
    SELECT 1 FROM "Approval" a WHERE a."catalogId" = f."catalogId" AND a."findingId" = f.id AND ${IS_STANDING})`;
}

/** How many those are. Every page asks, so it starts from the tally and reads only findings that have an approval. */
export function countAwaiting(catalogId: string): Prisma.Sql {
  return Prisma.sql`
    (SELECT coalesce(sum(amount), 0)::int FROM "FindingTally" f WHERE f."catalogId" = ${catalogId} AND ${NEEDS_ATTENTION})
    - (SELECT count(DISTINCT a."findingId")::int FROM "Approval" a
      WHERE a."catalogId" = ${catalogId} AND ${IS_STANDING}
        AND (SELECT ${NEEDS_ATTENTION} FROM "Finding" f WHERE f."catalogId" = a."catalogId" AND f.id = a."findingId"))`;
}

export interface Queue {
  proposals: ProposalPreview[];
  /** How many wait in all, by detector. */
  detectors: { name: string; count: number }[];
}

/** The most urgent proposals that wait, each previewed against the catalog as it is now. */
export async function listQueue(
  caller: Caller,
  { catalogId, detector }: { catalogId: string; detector?: string | null },
): Promise<Queue> {
  const { db } = caller;
  await expireDismissals(db, catalogId);
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Finding" f WHERE ${awaitingApproval(catalogId)}
    ${detector ? Prisma.sql`AND detector = ${detector}` : Prisma.empty} ORDER BY score DESC, id LIMIT ${PAGE_SIZE}`;
  return {
    proposals: (await previewInFull(caller, catalogId, rows)).map(withoutChanges),
    detectors: await db.$queryRaw`
      SELECT detector AS name, count(*)::int AS count FROM "Finding" f WHERE ${awaitingApproval(catalogId)}
      GROUP BY 1 ORDER BY 2 DESC, 1`,
  };
}
