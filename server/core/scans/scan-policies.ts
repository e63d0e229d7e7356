import { groupBy } from '@/engine/base/collections';
import { differences, type Policy, parsePolicy } from '@/engine/policy/policy';
import type { FormerPolicy } from '@/engine/scan/former-policies';
import type { Db, Transaction } from '@/server/platform/db/database';
import { Prisma, type Scan } from '@/server/platform/db/generated/client';

const HAS_POLICY = { policy: { not: Prisma.DbNull } } satisfies Prisma.ScanWhereInput;

const policyOfScan = ({ policy }: Pick<Scan, 'policy'>): Policy => parsePolicy(policy, "A scan's policy");
const differ = (one: Policy, other: Policy): boolean => Object.keys(differences(one, other)).length > 0;

/** Whether the last good scan ran under another. */
export async function isNewPolicy(tx: Transaction, catalogId: string, policy: Policy): Promise<boolean> {
  const last = await tx.scan.findFirst({
    where: { catalogId, ...HAS_POLICY },
    orderBy: { id: 'desc' },
    select: { policy: true },
  });
  return !last || differ(policyOfScan(last), policy);
}

/** The policies other than `current` that were the last to report some unresolved finding. */
export async function formerPolicies(db: Db, catalogId: string, current: Policy): Promise<FormerPolicy[]> {
  const changes = await db.scan.findMany({
    where: { catalogId, ...HAS_POLICY },
    orderBy: { id: 'desc' },
    select: { id: true },
  });
  const findings = await db.finding.findMany({
    where: { catalogId, status: { not: 'resolved' } },
    select: { id: true, detector: true, lastSeenScanId: true, policyScanId: true },
  });
  const byScan = groupBy(
    findings,
    ({ policyScanId, lastSeenScanId }) =>
      policyScanId ?? changes.find(({ id }) => id <= (lastSeenScanId ?? id))?.id,
  );
  const scans = await db.scan.findMany({
    where: { id: { in: changes.map(({ id }) => id).filter((id) => byScan.has(id)) } },
    select: { id: true, policy: true },
  });
  return scans
    .map((scan) => ({ scanId: scan.id, policy: policyOfScan(scan), findings: byScan.get(scan.id) ?? [] }))
    .filter(({ policy }) => differ(policy, current));
}
