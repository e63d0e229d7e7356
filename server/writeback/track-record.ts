import type { TrackRecord } from '@/engine/writeback/proposals/track-record';
import type { Services } from '@/server/core/caller';

/** A fix that later regressed still counts as verified, since it worked until something undid it. */
export function trackRecords({ db }: Services, catalogId: string): Promise<TrackRecord[]> {
  return db.$queryRaw`
    SELECT f.detector, a.fix, count(*)::int AS applied,
      count(*) FILTER (WHERE a.verdict IN ('verified', 'regressed'))::int AS verified,
      count(*) FILTER (WHERE a.verdict = 'regressed')::int AS regressed,
      count(*) FILTER (WHERE a.verdict = 'ineffective')::int AS ineffective,
      count(undo.id)::int AS undone
    FROM "Approval" a
    JOIN "Finding" f ON f."catalogId" = a."catalogId" AND f.id = a."findingId"
    LEFT JOIN "Approval" undo ON undo."undoesId" = a.id
    WHERE a."catalogId" = ${catalogId} AND a.kind = 'approval' AND a.status = 'confirmed'
      AND EXISTS (SELECT 1 FROM "Write" w WHERE w."approvalId" = a.id AND w."isOurs")
    GROUP BY 1, 2 ORDER BY 1, 2`;
}
