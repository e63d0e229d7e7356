import { createHmac, randomBytes } from 'node:crypto';
import { version } from '@/package.json';
import type { Services } from '@/server/core/caller';
import type { Delivery, Webhook } from '@/server/platform/db/generated/client';
import { headlineOf, type Links, linksOf, type Message, messageIn } from './message';
import { slackBody } from './slack-body';

export const TIMEOUT_MS = 10_000;
const SECRET_PREFIX = 'whsec_';

export interface Failure {
  /** Never holds the address, or anything that the receiver said. */
  cause: string;
  mayPass: boolean;
  retryAfterMs?: number;
}

export const newSigningSecret = (): string => SECRET_PREFIX + randomBytes(32).toString('base64');

/** One attempt. Returns why the message was not taken, if it was not. */
export async function send(
  { secrets, publicUrl }: Services,
  webhook: Webhook,
  delivery: Delivery,
): Promise<Failure | null> {
  let url: string;
  let secret: string | null;
  try {
    url = secrets.open(webhook.sealedUrl, webhook.id);
    secret = webhook.sealedSecret && secrets.open(webhook.sealedSecret, url);
  } catch {
    return {
      cause: "Its address cannot be decrypted with this console's key. Add it again.",
      mayPass: false,
    };
  }

  const message = messageIn(delivery);
  const consoleUrl = publicUrl ?? webhook.consoleUrl;
  const links = consoleUrl ? linksOf(consoleUrl, message) : null;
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
    return response.ok ? null : failureOf(response);
  } catch (error) {
    const { name, cause } = error as { name: string; cause?: NodeJS.ErrnoException };
    if (name === 'TimeoutError')
      return { cause: `No answer came in ${TIMEOUT_MS / 1000} seconds.`, mayPass: true };
    return { cause: `It could not be reached${cause?.code ? ` (${cause.code})` : ''}.`, mayPass: true };
  }
}

function plainBody(id: string, message: Message, links: Links | null): object {
  return {
    id,
    ...message,
    headline: headlineOf(message),
    url: links?.inbox ?? null,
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
    return {
      cause: `It answered ${status}, and redirects are not followed. Add the final address.`,
      mayPass: false,
    };
  const retryAfter = headers.get('retry-after') ?? '';
  const retryAfterMs = /^\d+$/.test(retryAfter)
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter) - Date.now();
  return {
    cause: `It answered ${status}.`,
    mayPass: status >= 500 || status === 408 || status === 429,
    retryAfterMs: retryAfterMs || 0,
  };
}
