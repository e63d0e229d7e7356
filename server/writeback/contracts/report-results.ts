import { groupBy } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { driftStatus } from '@/engine/contracts/change-sets';
import type { ContractResult } from '@/engine/contracts/results';
import { type Change, describeChange } from '@/engine/writeback/change';
import type { Services } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { summaryOf } from '@/server/core/scans/scan-summary';
import { SYSTEM } from '@/server/platform/actors';
import type { Transaction } from '@/server/platform/db/database';
import type { Approval, Catalog, Scan, Write } from '@/server/platform/db/generated/client';
import { changeOf, startApproval } from '@/server/writeback/start-approval';

const PREFIX = 'contract-result';

/**
 * Queues the last scan's result for each contract that was approved here, unless it is the one that was last
 * reported. Whoever can edit the catalog must not be able to make this console write to it, so no other gets one.
 */
export async function reportResults({ db }: Services, { id: catalogId }: Catalog): Promise<void> {
  const scan = await lastGoodScan(db, catalogId);
  const results = scan && summaryOf(scan).contracts;
  if (!scan || !results?.length) return;
  await db.$transaction(async (tx) => {
    const { changedAt } = await lockCatalog(tx, catalogId);
    const isBusy = await tx.approval.count({ where: { catalogId, status: 'pending', findingId: null } });
    // The contracts may have changed since that scan began, and then another follows.
    if (isBusy || (changedAt && changedAt > scan.queuedAt)) return;
    const standing = await standingWrites(tx, catalogId);
    const lastReports = await lastReportsOf(tx, catalogId);

    for (const result of results) {
      const clauses = standing.get(result.assertion);
      if (!clauses) continue;
      const statuses = standing.get(result.entity) ?? [];
      // With the approvals that stand, since a new one is owed a result of its own.
      const digest = digestOf(
        JSON.stringify([result.outcome, result.details, [...clauses, ...statuses].map(({ id }) => id)]),
      );
      const last = lastReports.get(digestOf(result.assertion));
      const [, , scanId, reported] = last?.fingerprint.split(' ') ?? [];
      // One that failed is sent again after the next scan.
      if (scanId === String(scan.id) || (reported === digest && last?.status === 'confirmed')) continue;

      const [report, status] = changesOf(result, scan);
      await startApproval(tx, {
        ...{ catalogId, findingId: null, kind: 'bookkeeping', actor: SYSTEM },
        title: `${describeChange(report)}: ${result.subject}`,
        fingerprint: [PREFIX, digestOf(result.assertion), scan.id, digest].join(' '),
        reason: result.details,
        changes: statuses.length > 0 ? [report, status] : [report],
      });
    }
  });
}

function changesOf(result: ContractResult, { finishedAt, queuedAt }: Scan): [report: Change, status: Change] {
  const { assertion, entity: asset, subject, outcome, details } = result;
  const time = (finishedAt ?? queuedAt).getTime();
  return [
    {
      fact: { kind: 'contract-result', entity: assertion, asset, outcome, details, time },
      want: true,
      subject,
    },
    { fact: driftStatus(asset, outcome, 'latest'), want: true, subject },
  ];
}

/** The approved clauses and statuses that have not been undone, by the entity that holds each. */
async function standingWrites(tx: Transaction, catalogId: string): Promise<Map<string, Write[]>> {
  const writes = await tx.write.findMany({
    where: {
      ...{ status: 'confirmed', isReleased: false },
      approval: { catalogId, kind: 'approval', findingId: null },
      OR: [
        { change: { path: ['fact', 'kind'], equals: 'clause' } },
        { change: { path: ['fact', 'status'], equals: 'initial' } },
      ],
    },
    orderBy: { id: 'asc' },
  });
  return groupBy(writes, (write) => changeOf(write).fact.entity);
}

/** By the digest of the assertion's URN. */
async function lastReportsOf(
  tx: Transaction,
  catalogId: string,
): Promise<Map<string | undefined, Pick<Approval, 'fingerprint' | 'status'>>> {
  const reports = await tx.approval.findMany({
    where: { catalogId, kind: 'bookkeeping', fingerprint: { startsWith: `${PREFIX} ` } },
    select: { fingerprint: true, status: true },
    orderBy: { id: 'asc' },
  });
  return new Map(reports.map((report) => [report.fingerprint.split(' ')[1], report]));
}
