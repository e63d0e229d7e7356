import type { Caller, InCatalog } from '@/server/core/caller';
import { IS_DISMISSED_FOR_GOOD, IS_STANDING_APPROVAL } from '@/server/core/findings/decided-findings';
import { getPolicy } from '@/server/core/policy/edit-policy';
import { SYSTEM } from '@/server/platform/actors';

/** What became of one detector's findings. Each is counted once, and only the first two are people's decisions. */
export interface DecisionCounts {
  detector: string;
  actedOn: number;
  rejected: number;
  wentAway: number;
  setAside: number;
  undecided: number;
}

export async function countDecisions(caller: Caller, { catalogId }: InCatalog): Promise<DecisionCounts[]> {
  const { exceptions, dismissals } = (await getPolicy(caller, { catalogId })).policy;
  // A pattern is no decision about each finding that it hides, and it equals no URN.
  const excepted = exceptions
    .filter(({ action, until }) => action === 'suppress' && !until)
    .map(({ detector, asset }) => `${detector} ${asset}`);
  const dismissedIds = dismissals.filter(({ until }) => !until).map(({ id }) => id);
  return caller.db.$queryRaw`
    WITH fates AS (
      SELECT detector, CASE
        WHEN id IN (SELECT a."findingId" FROM "Approval" a
          WHERE a."catalogId" = ${catalogId} AND a.actor <> ${SYSTEM.name} AND a.fix <> 'unlabel' AND ${IS_STANDING_APPROVAL})
          THEN 'acted on'
        WHEN status IN ('dismissed', 'resolved') AND (${IS_DISMISSED_FOR_GOOD}
          OR dismissal ->> 'cause' = 'exception' AND detector || ' ' || asset = ANY(${excepted}::text[])
          OR dismissal ->> 'cause' = 'dismissal' AND ("aliasIds" || id) && ${dismissedIds}::text[]) THEN 'rejected'
        WHEN status = 'resolved' THEN 'went away'
        WHEN status = 'dismissed' AND dismissal ->> 'cause' IS NOT NULL THEN 'set aside'
        ELSE 'undecided' END AS fate
      FROM "Finding" WHERE "catalogId" = ${catalogId})
    SELECT detector,
      count(*) FILTER (WHERE fate = 'acted on')::int AS "actedOn",
      count(*) FILTER (WHERE fate = 'rejected')::int AS rejected,
      count(*) FILTER (WHERE fate = 'went away')::int AS "wentAway",
      count(*) FILTER (WHERE fate = 'set aside')::int AS "setAside",
      count(*) FILTER (WHERE fate = 'undecided')::int AS undecided
    FROM fates GROUP BY 1 ORDER BY count(*) DESC, 1`;
}
