import type { Policy } from '@/engine/policy/policy';
import type { Attempt } from '@/server/core/findings/staged-findings';
import type { Sighting } from '@/server/core/findings/stored-finding';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import { type Assignment, openRouter, type RoutableRow } from './open-router';

/** Says who gets each of these findings of a scan, so that their rows can be written once, assignee and all. */
export async function routeScanned(
  tx: Transaction,
  scan: Attempt,
  findings: readonly Sighting[],
  routing: Policy['routing'],
): Promise<Assignment[]> {
  const route = findings.length > 0 && (await openRouter(tx, scan.catalogId, routing));
  if (!route) return [];
  const assignments: Assignment[] = [];
  for (const batch of batchesOf(findings)) assignments.push(...route(await readRoutable(tx, scan, batch)));
  return assignments;
}

function readRoutable(tx: Transaction, scan: Attempt, findings: readonly Sighting[]): Promise<RoutableRow[]> {
  const idsOf = (isStaged: boolean): string[] =>
    findings.filter((found) => found.isStaged === isStaged).map(({ id }) => id);
  return tx.$queryRaw`
    SELECT id, rest ->> 'detector' AS detector, rest ->> 'asset' AS asset, rest -> 'root' AS root FROM "StagedFinding"
    WHERE "scanId" = ${scan.id} AND attempt = ${scan.attempts} AND id = ANY(${idsOf(true)})
    UNION ALL
    SELECT id, detector, asset, root FROM "Finding" WHERE "catalogId" = ${scan.catalogId} AND id = ANY(${idsOf(false)})`;
}
