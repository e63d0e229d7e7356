import { randomUUID } from 'node:crypto';
import { compareText } from '@/engine/base/collections';
import { isAtLeast, weightOf } from '@/engine/base/severity';
import { headlineOf } from '@/server/core/findings/stored-finding';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { Catalog, WebhookKind } from '@/server/platform/db/generated/client';
import { asJson } from '@/server/platform/db/storable';
import type { FindingNews, Message } from './message';

const LISTED_IN_SLACK = 10;
const FINDINGS_PER_REQUEST = 200;

type Row = Pick<FindingNews, 'id' | 'news' | 'detector' | 'severity' | 'columns'> & {
  urn: string;
  score: number;
  headline: unknown;
};

/** Takes the scan's own transaction, so that its messages exist exactly when its findings do. */
export async function fillOutbox(
  tx: Transaction,
  { id, name }: Catalog,
  { scanId, isFirst }: { scanId: number; isFirst: boolean },
): Promise<void> {
  const webhooks = await tx.webhook.findMany({ where: { catalogId: id } });
  if (webhooks.length === 0) return;
  const news = await newsOf(tx, scanId);
  for (const webhook of webhooks) {
    const wanted = news.filter(({ severity }) => isAtLeast(severity, webhook.leastSeverity));
    if (wanted.length === 0) continue;
    const countOf = (kind: FindingNews['news']): number => wanted.filter((one) => one.news === kind).length;
    const counts = { new: countOf('new'), regressed: countOf('regressed'), worsened: countOf('worsened') };
    const pages = isFirst ? [[]] : pagesOf(webhook.kind, wanted);
    for (const [index, findings] of pages.entries()) {
      const message: Message = {
        type: isFirst ? 'first-scan' : 'findings',
        at: new Date().toISOString(),
        catalog: { id, name },
        ...{ scanId, counts, findings, part: index + 1, parts: pages.length },
      };
      await tx.delivery.createMany({
        data: { id: randomUUID(), webhookId: webhook.id, message: asJson(message) },
      });
    }
  }
}

/** People get one message a scan, and a program gets every finding. */
function pagesOf(kind: WebhookKind, findings: FindingNews[]): FindingNews[][] {
  return kind === 'slack'
    ? [findings.slice(0, LISTED_IN_SLACK)]
    : [...batchesOf(findings, FINDINGS_PER_REQUEST)];
}

async function newsOf(tx: Transaction, scanId: number): Promise<FindingNews[]> {
  const rows = await tx.$queryRaw<Row[]>`
    SELECT f.id, replace(e.kind::text, 'opened', 'new') AS news, f.detector, f.severity::text, f.columns,
      f.asset AS urn, f.score, f.headline
    FROM "FindingEvent" e JOIN "Finding" f ON f."catalogId" = e."catalogId" AND f.id = e."findingId"
    WHERE e."scanId" = ${scanId} AND e.kind IN ('opened', 'regressed', 'worsened')`;
  return rows
    .sort(
      (a, b) => weightOf(b.severity) - weightOf(a.severity) || b.score - a.score || compareText(a.id, b.id),
    )
    .map(({ urn, score, headline, ...finding }) => {
      const { title, summary, asset } = headlineOf({ headline });
      return { ...finding, title, summary, asset: { urn, name: asset.name, platform: asset.platform } };
    });
}
