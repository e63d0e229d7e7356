import {
  describeTriage,
  type Receipt,
  receiptSchema,
  type Triage,
  triageSchema,
} from '@/engine/assistant/receipt';
import type { Job } from '@/engine/assistant/task';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { Db } from '@/server/platform/db/database';
import type { AssistantReceipt, Prisma } from '@/server/platform/db/generated/client';
import { asJson, fromJson } from '@/server/platform/db/storable';

const PAGE_SIZE = 50;

export type ReceiptView = Receipt & { id: number; at: string; actor: string };

export const receiptOf = ({ receipt }: AssistantReceipt): Receipt => fromJson(receiptSchema, receipt);

export function viewOf(row: AssistantReceipt): ReceiptView {
  return { ...receiptOf(row), id: row.id, at: row.at.toISOString(), actor: row.actor };
}

export function latestAccepted(
  db: Db,
  where: Prisma.AssistantReceiptWhereInput,
): Promise<AssistantReceipt | null> {
  return db.assistantReceipt.findFirst({ where: { ...where, outcome: 'accepted' }, orderBy: { id: 'desc' } });
}

export async function saveReceipt(
  { db, actor }: Caller,
  catalogId: string,
  receipt: Receipt,
): Promise<ReceiptView> {
  const { key, job, subject, outcome, tokens } = receipt;
  return db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    const row = await tx.assistantReceipt.create({
      data: {
        ...{ catalogId, key, job, subject, outcome },
        tokens: tokens ? tokens.input + tokens.output : 0,
        receipt: asJson(receipt),
        actor: actor.name,
      },
    });
    if (receipt.outcome === 'accepted' && receipt.result.job === 'triage')
      await recordAudit(tx, catalogId, actor, [
        {
          action: 'triaged',
          summary: `${receipt.title}. ${describeTriage(receipt.result)}`,
          reason: `Written by ${receipt.model}: ${receipt.result.reason}`,
          findingId: subject,
        },
      ]);
    return viewOf(row);
  });
}

interface ReceiptFilter {
  catalogId: string;
  job?: Job | null;
  outcome?: Receipt['outcome'] | null;
  cursor?: number | null;
}

export interface ReceiptPage {
  /** Newest first. */
  receipts: ReceiptView[];
  nextCursor: number | null;
  /** Over all the catalog's receipts, whatever the filter. */
  totals: Record<Receipt['outcome'] | 'tokens', number>;
}

export async function listReceipts(
  { db }: Caller,
  { catalogId, job, outcome, cursor }: ReceiptFilter,
): Promise<ReceiptPage> {
  const rows = await db.assistantReceipt.findMany({
    where: {
      catalogId,
      ...(job && { job }),
      ...(outcome && { outcome }),
      ...(cursor && { id: { lte: cursor } }),
    },
    orderBy: { id: 'desc' },
    take: PAGE_SIZE + 1,
  });
  const groups = await db.assistantReceipt.groupBy({
    by: ['outcome'],
    where: { catalogId },
    _count: true,
    _sum: { tokens: true },
  });
  const totals = { accepted: 0, vetoed: 0, failed: 0, tokens: 0 };
  for (const { outcome: name, _count, _sum } of groups) {
    totals[name as Receipt['outcome']] = _count;
    totals.tokens += _sum.tokens ?? 0;
  }
  return { receipts: rows.slice(0, PAGE_SIZE).map(viewOf), nextCursor: rows[PAGE_SIZE]?.id ?? null, totals };
}

/** Each finding's latest triage, by its id, for as long as the detector gives the severity that it started from. */
export async function listTriages({ db }: Caller, { catalogId }: InCatalog): Promise<Record<string, Triage>> {
  const rows = await db.$queryRaw<{ id: string; triage: unknown }[]>`
    SELECT f.id, latest.triage FROM "Finding" f JOIN (
      SELECT DISTINCT ON (subject) subject, receipt -> 'result' AS triage FROM "AssistantReceipt"
      WHERE "catalogId" = ${catalogId} AND job = 'triage' AND outcome = 'accepted' ORDER BY subject, id DESC
    ) latest ON latest.subject = f.id
    WHERE f."catalogId" = ${catalogId} AND latest.triage ->> 'from' = f.severity::text`;
  return Object.fromEntries(rows.map(({ id, triage }) => [id, fromJson(triageSchema, triage)]));
}
