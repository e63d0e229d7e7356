import type { Services } from '@/server/core/caller';
import type { Delivery, Prisma, Webhook } from '@/server/platform/db/generated/client';
import { type Failure, messageIn, send, TIMEOUT_MS } from './send';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
/** The waits between attempts, about a day in all. */
const BACK_OFF_MS = [
  5_000,
  30_000,
  2 * MINUTE,
  10 * MINUTE,
  30 * MINUTE,
  HOUR,
  3 * HOUR,
  6 * HOUR,
  12 * HOUR,
];
/** An attempt with no outcome by then has lost its process. */
const CLAIM_MS = 3 * TIMEOUT_MS;

/** What an attempt saves before it sends, so that no other process makes it too. */
export const claimedUntil = (): Date => new Date(Date.now() + CLAIM_MS);

/** Empties the outbox, one message at a time for each webhook, so that a slow receiver holds up no other. */
export class Courier {
  private readonly rounds = new Map<string, Promise<void>>();
  private isStopped = false;

  constructor(private readonly services: Services) {}

  async dispatch(): Promise<void> {
    const { db, log } = this.services;
    for (const webhook of await db.webhook.findMany({ where: { deliveries: { some: isDue() } } })) {
      if (this.rounds.has(webhook.id)) continue;
      const round = this.serve(webhook)
        .catch((err) => log.error({ err, webhookId: webhook.id }, 'A delivery could not be recorded'))
        .finally(() => this.rounds.delete(webhook.id));
      this.rounds.set(webhook.id, round);
    }
  }

  /** Waits for the answers that are on their way, or those messages would go twice. */
  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.all(this.rounds.values());
  }

  private async serve(webhook: Webhook): Promise<void> {
    const { db } = this.services;
    while (!this.isStopped) {
      const next = await db.delivery.findFirst({
        where: { webhookId: webhook.id, ...isDue() },
        orderBy: { createdAt: 'asc' },
        select: { id: true, attempts: true },
      });
      if (!next) return;
      const [claimed] = await db.delivery.updateManyAndReturn({
        where: { ...next, ...isDue() },
        data: { attempts: { increment: 1 }, nextAttemptAt: claimedUntil() },
      });
      if (claimed) await deliver(this.services, webhook, claimed);
    }
  }
}

function isDue(): Prisma.DeliveryWhereInput {
  return { status: 'pending', nextAttemptAt: { lte: new Date() } };
}

/** Makes an attempt that has been claimed, and records what came of it. */
export async function deliver(
  services: Services,
  webhook: Webhook,
  delivery: Delivery,
): Promise<Failure | null> {
  const { id, attempts } = delivery;
  const started = Date.now();
  const failure = await send(services, webhook, delivery);
  const { type, scanId } = messageIn(delivery);
  // Somebody is waiting for the result of a test.
  const waitMs = failure?.mayPass && type !== 'test' ? waitAfter(attempts, failure) : null;
  const status = waitMs !== null ? 'pending' : failure ? 'failed' : 'delivered';
  await services.db.delivery.updateMany({
    where: { id, attempts },
    data: {
      status,
      error: failure?.cause ?? null,
      ...(waitMs === null ? { finishedAt: new Date() } : { nextAttemptAt: new Date(Date.now() + waitMs) }),
    },
  });
  services.log.info(
    {
      ...{ deliveryId: id, webhookId: webhook.id, catalogId: webhook.catalogId, scanId, attempt: attempts },
      ...{ outcome: status, cause: failure?.cause, ms: Date.now() - started },
    },
    'A delivery was attempted',
  );
  return failure;
}

function waitAfter(attempts: number, { retryAfterMs = 0 }: Failure): number | null {
  const backOff = BACK_OFF_MS[attempts - 1];
  return backOff === undefined ? null : Math.max(backOff, Math.min(retryAfterMs, HOUR));
}
