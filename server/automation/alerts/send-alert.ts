import { MAX_LISTED } from '@/server/automation/mail/letters/letter';
import { MAX_LISTED_FOR, queueMessage } from '@/server/automation/webhooks/announce-findings';
import { blankMessage } from '@/server/automation/webhooks/message';
import type { Alert } from '@/server/core/outbox/notice';
import { queueNotice, whoToMail } from '@/server/core/outbox/notices';
import type { Transaction } from '@/server/platform/db/database';
import type { Catalog, User, Webhook } from '@/server/platform/db/generated/client';

/** Something to be told once. */
export interface Occasion {
  key: string;
  isFor(webhook: Webhook): boolean;
  /** Of those who can be emailed. */
  whoToTell(members: User[]): User[];
}

export const adminsAmong = (members: User[]): User[] => members.filter(({ role }) => role === 'admin');

/**
 * Queues one message for each destination and member, of the occasions that are theirs and that they have not been told.
 * The outbox is the record of that, and the caller holds the catalog's lock, so no two processes tell the same.
 */
export async function sendAlert<One extends Occasion>(
  tx: Transaction,
  catalog: Catalog,
  occasions: One[],
  alertOf: (untold: One[], maxListed: number) => Alert & { scanId?: number },
): Promise<void> {
  const catalogId = catalog.id;
  const earlier = await tx.delivery.findMany({
    where: { covers: { isEmpty: false }, OR: [{ catalogId }, { webhook: { catalogId } }] },
    select: { webhookId: true, recipient: true, covers: true },
  });
  const told = new Set(
    earlier.flatMap(({ webhookId, recipient, covers }) =>
      covers.map((key) => `${webhookId ?? recipient} ${key}`),
    ),
  );
  const untoldTo = (reader: string): One[] => occasions.filter(({ key }) => !told.has(`${reader} ${key}`));
  const keysOf = (some: One[]): string[] => some.map(({ key }) => key);

  for (const webhook of await tx.webhook.findMany({ where: { catalogId, hasAlerts: true } })) {
    const untold = untoldTo(webhook.id).filter((one) => one.isFor(webhook));
    if (untold.length === 0) continue;
    const message = { ...blankMessage(catalog), ...alertOf(untold, MAX_LISTED_FOR[webhook.kind]) };
    await queueMessage(tx, webhook, message, keysOf(untold));
  }
  const members = await whoToMail(tx, catalogId, 'alerts');
  const readersOf = new Map(occasions.map((one) => [one, one.whoToTell(members)]));
  for (const member of members) {
    const untold = untoldTo(member.email).filter((one) => readersOf.get(one)?.includes(member));
    if (untold.length === 0) continue;
    await queueNotice(tx, alertOf(untold, MAX_LISTED), {
      recipient: member.email,
      catalogId,
      covers: keysOf(untold),
    });
  }
}
