import { randomUUID } from 'node:crypto';
import { requireMailServer } from '@/server/automation/mail/mail-server';
import { errorOf } from '@/server/automation/outcome';
import { blankMessage, type Message } from '@/server/automation/webhooks/message';
import { type Named, requireWebhook } from '@/server/automation/webhooks/webhooks';
import type { Caller } from '@/server/core/caller';
import type { Notice } from '@/server/core/outbox/notice';
import { asJson } from '@/server/platform/db/storable';
import { claimedUntil, deliver } from './deliver';

interface TestResult {
  error: string | null;
}

export async function testWebhook(caller: Caller, named: Named): Promise<TestResult> {
  const { id, catalog } = await requireWebhook(caller.db, named);
  return sendTest(caller, { type: 'test', ...blankMessage(catalog) }, { webhookId: id });
}

export async function testMailServer(caller: Caller, { to }: { to: string }): Promise<TestResult> {
  await requireMailServer(caller.db);
  return sendTest(caller, { type: 'test' }, { recipient: to });
}

/** Sends it at once, from this process, and says why it failed if it did. */
async function sendTest(
  caller: Caller,
  message: Message | Notice,
  reader: { webhookId: string } | { recipient: string },
): Promise<TestResult> {
  const delivery = await caller.db.delivery.create({
    data: {
      id: randomUUID(),
      ...reader,
      message: asJson(message),
      attempts: 1,
      nextAttemptAt: claimedUntil(),
    },
    include: { webhook: true },
  });
  return { error: errorOf(await deliver(caller, delivery)) };
}
