import type { Services } from '@/server/core/caller';
import type { Delivery, Prisma, Webhook } from '@/server/platform/db/generated/client';
import type { JobHandler } from '@/server/platform/job-queue';
import { messageIn } from './message';
import { type Failure, send, TIMEOUT_MS } from './send';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
/** The waits between attempts, about a day in all. pg-boss's own retries could not honour Retry-After. */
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

/** A job is a webhook, whose messages go one at a time and oldest first, so a slow receiver takes one worker. */
export function deliveryHandler(services: Services): JobHandler {
  const { db } = services;
  return {
    concurrency: 10,
    async findDue(isRunning) {
      const due = await db.delivery.groupBy({ by: ['webhookId'], where: isDue() });
      return due.map(({ webhookId }) => webhookId).filter((id) => !isRunning(id));
    },
    async run(webhookId, shutdown) {
      // An answer that is on its way is waited for, or its message would go twice.
      while (!shutdown.aborted) {
        const next = await db.delivery.findFirst({
          where: { webhookId, ...isDue() },
          orderBy: { createdAt: 'asc' },
          select: { id: true, attempts: true },
        });
        if (!next) return;
        const [claimed] = await db.delivery.updateManyAndReturn({
          where: { ...next, ...isDue() },
          data: { attempts: { increment: 1 }, nextAttemptAt: claimedUntil() },
          include: { webhook: true },
        });
        if (claimed) await deliver(services, claimed.webhook, claimed);
      }
    },
  };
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
