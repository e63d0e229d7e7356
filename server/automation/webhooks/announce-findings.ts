import { randomUUID } from 'node:crypto';
import { compareText } from '@/engine/base/collections';
import { weightOf } from '@/engine/base/severity';
import { headlineOf } from '@/server/core/findings/stored-finding';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import type { Catalog, Webhook, WebhookKind } from '@/server/platform/db/generated/client';
import { asJson } from '@/server/platform/db/storable';
import { type Facets, isWanted } from './limits';
import { blankMessage, type FindingNews, type Message } from './message';

/** How much one message lists, for people and for a program. */
export const MAX_LISTED_FOR: Record<WebhookKind, number> = { slack: 10, email: 10, webhook: 200 };

type Row = Pick<FindingNews, 'id' | 'news' | 'columns'> &
  Facets & { urn: string; score: number; headline: unknown };

/** Takes the scan's own transaction, so that its messages exist exactly when its findings do. */
export async function announceFindings(
  tx: Transaction,
  catalog: Catalog,
  { scanId, isFirst }: { scanId: number; isFirst: boolean },
): Promise<void> {
  const webhooks = await tx.webhook.findMany({ where: { catalogId: catalog.id } });
  if (webhooks.length === 0) return;
  const news = await newsOf(tx, scanId);
  for (const webhook of webhooks) {
    const wanted = news.filter(({ facets }) => isWanted(webhook, facets)).map(({ finding }) => finding);
    if (wanted.length === 0) continue;
    const countOf = (kind: FindingNews['news']): number => wanted.filter((one) => one.news === kind).length;
    const counts = { new: countOf('new'), regressed: countOf('regressed'), worsened: countOf('worsened') };
    const pages = isFirst ? [[]] : pagesOf(webhook.kind, wanted);
    for (const [index, findings] of pages.entries()) {
      await queueMessage(tx, webhook, {
        type: isFirst ? 'first-scan' : 'findings',
        ...blankMessage(catalog),
        ...{ scanId, counts, findings, part: index + 1, parts: pages.length },
      });
    }
  }
}

export async function queueMessage(
  tx: Transaction,
  { id: webhookId }: Webhook,
  message: Message,
  covers: string[] = [],
): Promise<void> {
  await tx.delivery.createMany({ data: { id: randomUUID(), webhookId, message: asJson(message), covers } });
}

/** People get one message a scan, and a program gets every finding. */
function pagesOf(kind: WebhookKind, findings: FindingNews[]): FindingNews[][] {
  const size = MAX_LISTED_FOR[kind];
  return kind === 'webhook' ? [...batchesOf(findings, size)] : [findings.slice(0, size)];
}

async function newsOf(tx: Transaction, scanId: number): Promise<{ finding: FindingNews; facets: Facets }[]> {
  const rows = await tx.$queryRaw<Row[]>`
    SELECT f.id, replace(e.kind::text, 'opened', 'new') AS news, f.detector, f.severity::text, f.columns,
      f.asset AS urn, f.score, f.headline, f.owners, f.domains, f.root
    FROM "FindingEvent" e JOIN "Finding" f ON f."catalogId" = e."catalogId" AND f.id = e."findingId"
    WHERE e."scanId" = ${scanId} AND e.kind IN ('opened', 'regressed', 'worsened')`;
  return rows
    .sort(
      (a, b) => weightOf(b.severity) - weightOf(a.severity) || b.score - a.score || compareText(a.id, b.id),
    )
    .map((facets) => {
      const { urn, score, headline, owners, domains, root, ...finding } = facets;
      const { title, summary, asset } = headlineOf({ headline });
      const { name, platform } = asset;
      return { finding: { ...finding, title, summary, asset: { urn, name, platform } }, facets };
    });
}
