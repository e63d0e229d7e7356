import { formatDay } from '@/engine/base/duration';
import { count, formatNumber, listOf } from '@/engine/base/prose';
import { type AuditDraft, recordAudit } from '@/server/core/audit/record-audit';
import type { Actor } from '@/server/platform/actors';
import type { Transaction } from '@/server/platform/db/database';
import type { EventKind, Prisma, Scan } from '@/server/platform/db/generated/client';
import { lastGoodScan } from './scan-state';
import { summaryOf } from './scan-summary';

const NEWS: Partial<Record<EventKind, string>> = {
  opened: 'new',
  worsened: 'worse',
  regressed: 'regressed',
  reopened: 'reopened',
  resolved: 'resolved',
  dismissed: 'set aside',
};

type Ending = Prisma.ScanUpdateManyMutationInput & { status: 'succeeded' | 'failed' | 'cancelled' };

/**
 * Ends a catalog's scan if it matches, and enters that in the audit trail. The caller holds the catalog's lock.
 * The entry names whoever started the scan, unless `actor` ends it.
 */
export async function endScan(
  tx: Transaction,
  where: Prisma.ScanWhereInput & { catalogId: string },
  ending: Ending,
  actor?: Actor,
): Promise<boolean> {
  const previous = await lastGoodScan(tx, where.catalogId);
  const [scan] = await tx.scan.updateManyAndReturn({ where, data: { ...ending, finishedAt: new Date() } });
  if (!scan) return false;
  if (scan.isLive && !(await isNews(tx, scan))) return true;

  const uploadIds = scan.fileIds.filter((id) => !previous?.fileIds.includes(id));
  const blobs = await tx.blob.findMany({ where: { id: { in: uploadIds } }, orderBy: { name: 'asc' } });
  const files = blobs.map(({ name }) => name);
  const entry = await describeEnding(tx, scan, listOf(files));
  await recordAudit(tx, scan.catalogId, actor ?? { name: scan.actor }, [
    { ...entry, receipt: { scanId: scan.id, ...(files.length > 0 && { files }) } },
  ]);
  return true;
}

/**
 * A followed catalog may be scanned every few seconds, so only a change of its findings or of its outcome is entered,
 * and each day's first scan, so that a quiet period is not taken for one without scans.
 */
async function isNews(tx: Transaction, { id, catalogId, status }: Scan): Promise<boolean> {
  const before = await tx.scan.findFirst({
    where: { catalogId, id: { lt: id } },
    orderBy: { id: 'desc' },
    select: { status: true, finishedAt: true },
  });
  if (status === 'cancelled' || status !== before?.status) return true;
  if (formatDay(Number(before.finishedAt)) !== formatDay(Date.now())) return true;
  return (await tx.findingEvent.findFirst({ where: { scanId: id }, select: { id: true } })) !== null;
}

/** `files` is empty unless the scan imports new ones. */
async function describeEnding(tx: Transaction, scan: Scan, files: string): Promise<AuditDraft> {
  const what = files ? `import of ${files}` : 'scan';
  if (scan.status === 'cancelled') return { action: 'cancelled', summary: `Cancelled the ${what}` };
  if (scan.status === 'failed')
    return { action: 'scan-failed', summary: `The ${what} failed`, reason: scan.error };
  const result = await describeResult(tx, scan);
  if (files) return { action: 'imported', summary: `Imported ${files}, with ${result}` };
  const reason = scan.isFollowUp ? 'It follows a change that was made here.' : null;
  return { action: 'scanned', summary: `Scanned ${result}`, reason };
}

/** "67 datasets. Findings: 2 new and 1 resolved" */
async function describeResult(tx: Transaction, scan: Scan): Promise<string> {
  const events = await tx.findingEvent.groupBy({ by: ['kind'], where: { scanId: scan.id }, _count: true });
  const news = Object.entries(NEWS).flatMap(([kind, word]) =>
    events.filter((event) => event.kind === kind).map(({ _count }) => `${formatNumber(_count)} ${word}`),
  );
  const datasets = count(summaryOf(scan).size.datasets, 'dataset');
  return `${datasets}. Findings: ${listOf(news, news.length) || 'no change'}`;
}
