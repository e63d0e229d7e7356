import { truncate } from '@/engine/base/prose';
import { oneLine } from '@/engine/base/untrusted-text';
import { linksOf } from '@/server/automation/links';
import {
  type Failure,
  lastingFailure,
  type Outcome,
  passingFailure,
  type Skip,
} from '@/server/automation/outcome';
import { messageIn } from '@/server/automation/webhooks/message';
import { addressOf, UNREADABLE_ADDRESS } from '@/server/automation/webhooks/send';
import type { Services } from '@/server/core/caller';
import { visibleTo } from '@/server/core/catalogs/catalog-access';
import type { Delivery, MailServer, Webhook } from '@/server/platform/db/generated/client';
import { destinationLetter } from './letters/destination-letter';
import type { Letter } from './letters/letter';
import { letterHtml } from './letters/letter-html';
import { letterText } from './letters/letter-text';
import { accountOf } from './mail-server';
import { NOT_THEIRS_TO_SEE, prepareNotice } from './prepare-notice';
import { sendBySmtp } from './smtp';

const MAX_SUBJECT_LENGTH = 150;

type Prepared = { to: string; letter: Letter } | Skip | Failure;

/** One attempt, for a person or for an email address that is a destination. */
export async function sendMail(
  services: Services,
  delivery: Delivery & { webhook: Webhook | null },
): Promise<Outcome> {
  const server = await services.db.mailServer.findFirst();
  if (!server) return lastingFailure('This console no longer has a mail server.');
  const prepared = await prepare(services, server, delivery);
  if ('status' in prepared) return prepared;
  const account = accountOf(server, services.secrets);
  if (!account)
    return passingFailure(
      "The mail server's password cannot be decrypted with this console's key. Enter it again.",
    );
  const { to, letter } = prepared;
  return sendBySmtp(account, {
    id: delivery.id,
    to,
    subject: truncate(oneLine(letter.subject), MAX_SUBJECT_LENGTH),
    text: letterText(letter),
    html: letterHtml(letter),
  });
}

async function prepare(
  services: Services,
  server: MailServer,
  { webhook, ...delivery }: Delivery & { webhook: Webhook | null },
): Promise<Prepared> {
  const { db, secrets, publicUrl } = services;
  if (!webhook) {
    const to = delivery.recipient ?? '';
    const letter = await prepareNotice(services, delivery, to, publicUrl ?? server.consoleUrl);
    return 'status' in letter ? letter : { to, letter };
  }
  const to = addressOf(webhook, secrets)?.url.replace('mailto:', '');
  if (!to) return UNREADABLE_ADDRESS;
  // A destination is an admin's own choice, but it must not outlast a member's access.
  const member = await db.user.findUnique({ where: { email: to } });
  if (
    member &&
    (await db.catalog.count({ where: { AND: [{ id: webhook.catalogId }, visibleTo(member)] } })) === 0
  )
    return NOT_THEIRS_TO_SEE;
  const links = linksOf(publicUrl ?? webhook.consoleUrl, webhook.catalogId);
  return { to, letter: destinationLetter(messageIn(delivery), links) };
}
