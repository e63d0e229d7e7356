import { createHmac, randomBytes } from 'node:crypto';
import { version } from '@/package.json';
import { type Links, linksOf } from '@/server/automation/links';
import {
  DELIVERED,
  type Failure,
  lastingFailure,
  type Outcome,
  passingFailure,
  TIMEOUT_MS,
} from '@/server/automation/outcome';
import type { Services } from '@/server/core/caller';
import type { Delivery, Webhook } from '@/server/platform/db/generated/client';
import type { Secrets } from '@/server/platform/secrets';
import { headlineOf, type Message, messageIn, nextStepOf } from './message';
import { slackBody } from './slack-body';

const SECRET_PREFIX = 'whsec_';

export const UNREADABLE_ADDRESS = lastingFailure(
  "Its address cannot be decrypted with this console's key. Add it again.",
);

export const newSigningSecret = (): string => SECRET_PREFIX + randomBytes(32).toString('base64');

/** Null if it was sealed with another key. */
export function addressOf(webhook: Webhook, secrets: Secrets): { url: string; secret: string | null } | null {
  try {
    const url = secrets.open(webhook.sealedUrl, webhook.id);
    return { url, secret: webhook.sealedSecret && secrets.open(webhook.sealedSecret, url) };
  } catch {
    return null;
  }
}

/** One attempt, for Slack or a plain webhook. */
export async function post(
  { secrets, publicUrl }: Services,
  webhook: Webhook,
  delivery: Delivery,
): Promise<Outcome> {
  const address = addressOf(webhook, secrets);
  if (!address) return UNREADABLE_ADDRESS;
  const { url, secret } = address;
  const message = messageIn(delivery);
  const links = linksOf(publicUrl ?? webhook.consoleUrl, webhook.catalogId);
  const body = JSON.stringify(
    webhook.kind === 'slack' ? slackBody(message, links) : plainBody(delivery.id, message, links),
  );
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'user-agent': `Lineament/${version}`,
        'idempotency-key': delivery.id,
        ...(secret && signed(secret, delivery.id, body)),
      },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel().catch(() => {});
    return response.ok ? DELIVERED : failureOf(response);
  } catch (error) {
    const { name, cause } = error as { name: string; cause?: NodeJS.ErrnoException };
    if (name === 'TimeoutError') return passingFailure(`No answer came in ${TIMEOUT_MS / 1000} seconds.`);
    return passingFailure(`It could not be reached${cause?.code ? ` (${cause.code})` : ''}.`);
  }
}

function plainBody(id: string, message: Message, links: Links | null): object {
  return {
    id,
    ...message,
    headline: headlineOf(message),
    url: links && nextStepOf(message, links).url,
    findings: message.findings.map((finding) => ({ ...finding, url: links?.finding(finding.id) ?? null })),
  };
}

/** As in https://www.standardwebhooks.com, whose libraries can check it. */
function signed(secret: string, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` };
}

function failureOf({ status, headers }: Response): Failure {
  if (status < 400)
    return lastingFailure(`It answered ${status}, and redirects are not followed. Add the final address.`);
  const retryAfter = headers.get('retry-after') ?? '';
  const retryAfterMs = /^\d+$/.test(retryAfter)
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter) - Date.now();
  return {
    status: 'failed',
    cause: `It answered ${status}.`,
    mayPass: status >= 500 || status === 408 || status === 429,
    retryAfterMs: retryAfterMs || 0,
  };
}
