import { uniqueBy } from '@/engine/base/collections';
import { type ApprovalFacts, outcomeOf } from '@/engine/writeback/outcome';
import type { TrackRecord } from '@/engine/writeback/proposals/track-record';
import type { Services } from '@/server/core/caller';
import { IS_TAKEN_BACK } from './taken-back';

type Tally = ApprovalFacts & Pick<TrackRecord, 'detector' | 'fix'> & { isTakenBack: boolean; amount: number };

/** A fix that later regressed or was undone still counts as verified, since it worked until then. */
export async function trackRecords({ db }: Services, catalogId: string): Promise<TrackRecord[]> {
  const tallies = await db.$queryRaw<Tally[]>`
    SELECT f.detector, a.fix, a.kind::text, a.status::text, a.verdict::text, u.status::text AS "undoStatus",
      ${IS_TAKEN_BACK} AS "isTakenBack", count(*)::int AS amount
    FROM "Approval" a
    JOIN "Finding" f ON f."catalogId" = a."catalogId" AND f.id = a."findingId"
    LEFT JOIN "Approval" u ON u."undoesId" = a.id
    WHERE a."catalogId" = ${catalogId} AND a.kind = 'approval' AND a.status = 'confirmed'
      AND EXISTS (SELECT 1 FROM "Write" w WHERE w."approvalId" = a.id AND w."isOurs")
    GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY 1, 2`;
  const kindOf = ({ detector, fix }: Tally): string => `${detector} ${fix}`;
  return uniqueBy(tallies, kindOf).map((first) => {
    const { detector, fix } = first;
    const own = tallies.filter((tally) => kindOf(tally) === kindOf(first));
    const total = (isCounted: (tally: Tally) => boolean): number =>
      own.filter(isCounted).reduce((sum, { amount }) => sum + amount, 0);
    return {
      ...{ detector, fix, applied: total(() => true) },
      verified: total(({ verdict }) => verdict === 'verified' || verdict === 'regressed'),
      regressed: total(({ verdict }) => verdict === 'regressed'),
      ineffective: total(({ verdict }) => verdict === 'ineffective'),
      undone: total((tally) => outcomeOf(tally) === 'undone'),
      // An undo that is only queued may yet be refused.
      held: total(
        ({ verdict, isTakenBack, undoStatus }) =>
          verdict === 'verified' && (!isTakenBack || undoStatus === 'pending'),
      ),
    };
  });
}
