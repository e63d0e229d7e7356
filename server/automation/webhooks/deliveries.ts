import { LineamentError } from '@/engine/base/errors';
import type { Caller, InCatalog } from '@/server/core/caller';
import type { Delivery, Webhook } from '@/server/platform/db/generated/client';
import { headlineOf, messageIn } from './message';

const MAX_SHOWN = 5;
const MAX_FAILED = 20;

export interface DeliveryView extends Pick<Delivery, 'id' | 'status' | 'attempts' | 'error'> {
  headline: string;
  isTest: boolean;
  at: string;
  nextAttemptAt: string | null;
}

/** A webhook as the browser may see it: without its address and its secret. */
export interface WebhookView extends Pick<Webhook, 'id' | 'kind' | 'name' | 'label' | 'leastSeverity'> {
  /** Newest first: the last few, and findings that have not got through. */
  deliveries: DeliveryView[];
}

export async function listWebhooks({ db }: Caller, { catalogId }: InCatalog): Promise<WebhookView[]> {
  const webhooks = await db.webhook.findMany({ where: { catalogId }, orderBy: { createdAt: 'asc' } });
  return Promise.all(
    webhooks.map(async ({ id, kind, name, label, leastSeverity }) => {
      const orderBy = { createdAt: 'desc' } as const;
      const latest = await db.delivery.findMany({ where: { webhookId: id }, orderBy, take: MAX_SHOWN });
      const stuck = await db.delivery.findMany({
        where: {
          webhookId: id,
          id: { notIn: latest.map((delivery) => delivery.id) },
          status: { not: 'delivered' },
          NOT: { message: { path: ['type'], equals: 'test' } },
        },
        orderBy,
        take: MAX_FAILED,
      });
      return { id, kind, name, label, leastSeverity, deliveries: [...latest, ...stuck].map(viewOf) };
    }),
  );
}

function viewOf(row: Delivery): DeliveryView {
  const { id, status, attempts, error } = row;
  const message = messageIn(row);
  const part = message.parts > 1 ? ` (part ${message.part} of ${message.parts})` : '';
  return {
    ...{ id, status, attempts, error },
    headline: headlineOf(message) + part,
    isTest: message.type === 'test',
    at: row.createdAt.toISOString(),
    nextAttemptAt: status === 'pending' ? row.nextAttemptAt.toISOString() : null,
  };
}

/** Puts a message that was given up back in the outbox, under the same idempotency key. */
export async function retryDelivery(
  { db }: Caller,
  { catalogId, id }: { catalogId: string; id: string },
): Promise<void> {
  const { count } = await db.delivery.updateMany({
    where: { id, status: 'failed', webhook: { catalogId } },
    data: { status: 'pending', attempts: 0, nextAttemptAt: new Date(), error: null, finishedAt: null },
  });
  if (count === 0) throw new LineamentError('conflict', 'That message is no longer a failed one.');
}
