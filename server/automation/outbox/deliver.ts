import { HOUR, MINUTE } from '@/engine/base/duration';
import { sendMail } from '@/server/automation/mail/send-mail';
import { errorOf, type Failure, type Outcome, passingFailure, TIMEOUT_MS } from '@/server/automation/outcome';
import { post } from '@/server/automation/webhooks/send';
import type { Services } from '@/server/core/caller';
import type { Delivery, Prisma, Webhook } from '@/server/platform/db/generated/client';
import type { JobHandler } from '@/server/platform/job-queue';
import { contentOf } from './content';

/** The job that sends everything that is for a person, rather than a destination. */
export const PEOPLE_JOB = 'people';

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

type Claimed = Delivery & { webhook: Webhook | null };

/** A job is a destination, whose messages go one at a time and oldest first, so a slow receiver takes one worker. */
export function deliveryHandler(services: Services): JobHandler {
  const { db } = services;
  return {
    concurrency: 10,
    async findDue(isRunning) {
      const due = await db.delivery.groupBy({ by: ['webhookId'], where: isDue() });
      return due.map(({ webhookId }) => webhookId ?? PEOPLE_JOB).filter((id) => !isRunning(id));
    },
    async run(job, shutdown) {
      // It stands for the rest of what was due, or a wrong password would be tried once for every message.
      let outage: { failure: Failure; at: Date } | null = null;
      // An answer that is on its way is waited for, or its message would go twice.
      while (!shutdown.aborted) {
        const next: Pick<Delivery, 'id' | 'attempts'> | null = await db.delivery.findFirst({
          where: { webhookId: job === PEOPLE_JOB ? null : job, ...isDue(outage?.at) },
          orderBy: { createdAt: 'asc' },
          select: { id: true, attempts: true },
        });
        if (!next) return;
        const [claimed] = await db.delivery.updateManyAndReturn({
          where: { ...next, ...isDue() },
          data: { attempts: { increment: 1 }, nextAttemptAt: claimedUntil(), error: null },
          include: { webhook: true },
        });
        if (!claimed) continue;
        const outcome: Outcome = await deliver(services, claimed, outage?.failure);
        if (outcome.status === 'failed' && outcome.isOutage) outage ??= { failure: outcome, at: new Date() };
      }
    },
  };
}

function isDue(at = new Date()): Prisma.DeliveryWhereInput {
  return { status: 'pending', nextAttemptAt: { lte: at } };
}

/** Makes an attempt that has been claimed, and records what came of it. */
export async function deliver(services: Services, delivery: Claimed, outage?: Failure): Promise<Outcome> {
  const { id, attempts, webhook } = delivery;
  const started = Date.now();
  const outcome = outage ?? (await attempt(services, delivery));
  const { isTest, scanId } = contentOf(delivery);
  // Somebody is waiting for the result of a test.
  const waitMs =
    outcome.status === 'failed' && outcome.mayPass && !isTest ? waitAfter(attempts, outcome) : null;
  const status = waitMs === null ? outcome.status : 'pending';
  await services.db.delivery.updateMany({
    where: { id, attempts },
    data: {
      status,
      error: errorOf(outcome),
      ...(waitMs === null ? { finishedAt: new Date() } : { nextAttemptAt: new Date(Date.now() + waitMs) }),
      ...(outcome.status !== 'failed' && { sealedLink: null }),
    },
  });
  services.log.info(
    {
      ...{
        deliveryId: id,
        webhookId: webhook?.id,
        catalogId: webhook?.catalogId ?? delivery.catalogId,
        scanId,
      },
      ...{ attempt: attempts, outcome: status, ms: Date.now() - started },
      cause: 'cause' in outcome ? outcome.cause : undefined,
    },
    'A delivery was attempted',
  );
  return outcome;
}

/** A fault of ours counts as an attempt too, so that it shows, and does not hold up the messages behind it. */
async function attempt(services: Services, delivery: Claimed): Promise<Outcome> {
  const { id, webhook } = delivery;
  try {
    return await (webhook && webhook.kind !== 'email'
      ? post(services, webhook, delivery)
      : sendMail(services, delivery));
  } catch (err) {
    services.log.error({ err, deliveryId: id }, 'A message could not be prepared');
    return passingFailure("It could not be prepared. The console's log has the details.");
  }
}

function waitAfter(attempts: number, { retryAfterMs = 0 }: Failure): number | null {
  const backOff = BACK_OFF_MS[attempts - 1];
  return backOff === undefined ? null : Math.max(backOff, Math.min(retryAfterMs, HOUR));
}
