import { pick } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import type { Limits } from '@/server/automation/webhooks/limits';
import type { Caller, InCatalog } from '@/server/core/caller';
import type { Db } from '@/server/platform/db/database';
import type { Delivery, Prisma, Webhook } from '@/server/platform/db/generated/client';
import { contentOf } from './content';

const MAX_SHOWN = 5;
const MAX_SHOWN_FOR_PEOPLE = 20;
const MAX_FAILED = 20;

export interface DeliveryView extends Pick<Delivery, 'id' | 'status' | 'attempts' | 'error' | 'recipient'> {
  headline: string;
  isTest: boolean;
  at: string;
  nextAttemptAt: string | null;
}

/** A webhook as the browser may see it: without its address and its secret. */
export interface WebhookView
  extends Pick<Webhook, 'id' | 'kind' | 'name' | 'label' | 'leastSeverity' | 'hasAlerts'>,
    Limits {
  deliveries: DeliveryView[];
}

export async function listWebhooks({ db }: Caller, { catalogId }: InCatalog): Promise<WebhookView[]> {
  const webhooks = await db.webhook.findMany({ where: { catalogId }, orderBy: { createdAt: 'asc' } });
  return Promise.all(
    webhooks.map(async (webhook) => ({
      ...pick(webhook, [
        'id',
        'kind',
        'name',
        'label',
        'leastSeverity',
        'hasAlerts',
        'owners',
        'domains',
        'detectors',
      ]),
      deliveries: await listDeliveries(db, webhook.id, MAX_SHOWN),
    })),
  );
}

export function listMailToPeople({ db }: Caller): Promise<DeliveryView[]> {
  return listDeliveries(db, null, MAX_SHOWN_FOR_PEOPLE);
}

/** Newest first: the last few, and earlier ones that have not got through. */
async function listDeliveries(db: Db, webhookId: string | null, take: number): Promise<DeliveryView[]> {
  const common = { orderBy: { createdAt: 'desc' }, omit: { covers: true } } as const;
  const latest = await db.delivery.findMany({ ...common, where: { webhookId }, take });
  const stuck = await db.delivery.findMany({
    ...common,
    where: {
      webhookId,
      id: { notIn: latest.map((delivery) => delivery.id) },
      status: { in: ['pending', 'failed'] },
      NOT: { message: { path: ['type'], equals: 'test' } },
    },
    take: MAX_FAILED,
  });
  return [...latest, ...stuck].map(viewOf);
}

function viewOf(row: Omit<Delivery, 'covers'>): DeliveryView {
  const { id, status, attempts, error, recipient } = row;
  const { headline, isTest } = contentOf(row);
  return {
    ...{ id, status, attempts, error, recipient, headline, isTest },
    at: row.createdAt.toISOString(),
    nextAttemptAt: status === 'pending' ? row.nextAttemptAt.toISOString() : null,
  };
}

export function retryDelivery({ db }: Caller, { catalogId, id }: InCatalog & { id: string }): Promise<void> {
  return requeue(db, { id, webhook: { catalogId } });
}

export function retryMailToPerson({ db }: Caller, { id }: { id: string }): Promise<void> {
  return requeue(db, { id, webhookId: null });
}

/** Puts a message that was given up back in the outbox, under the same idempotency key. */
async function requeue(db: Db, where: Prisma.DeliveryWhereInput): Promise<void> {
  const { count } = await db.delivery.updateMany({
    where: { ...where, status: 'failed' },
    data: { status: 'pending', attempts: 0, nextAttemptAt: new Date(), error: null, finishedAt: null },
  });
  if (count === 0) throw new LineamentError('conflict', 'That message is no longer a failed one.');
}
