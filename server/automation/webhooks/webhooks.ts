import { randomUUID } from 'node:crypto';
import { LineamentError } from '@/engine/base/errors';
import { emailSchema } from '@/server/auth/schemas';
import { requireMailServer } from '@/server/automation/mail/mail-server';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller } from '@/server/core/caller';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Catalog, Webhook } from '@/server/platform/db/generated/client';
import { parseInput } from '@/server/platform/input';
import { describeLimits, type Limits } from './limits';
import { addressOf, newSigningSecret } from './send';

const MAX_WEBHOOKS = 20;
const SHOWN_END = 4;

export type Named = Pick<Webhook, 'catalogId' | 'id'>;
/** What a destination is sent. */
type Interests = Pick<Webhook, 'leastSeverity'> & Partial<Limits & Pick<Webhook, 'hasAlerts'>>;
type NewWebhook = Pick<Webhook, 'catalogId' | 'kind'> & Interests & { url: string; name?: string };

/** The signing secret is returned here, and never again. */
export async function addWebhook(
  caller: Caller,
  { catalogId, kind, url, name, ...interests }: NewWebhook,
): Promise<{ id: string; secret: string | null }> {
  const { secrets, consoleUrl } = caller;
  const { href, label } = kind === 'email' ? parseMailbox(url) : parseAddress(url);
  const id = randomUUID();
  const secret = kind === 'webhook' ? newSigningSecret() : null;
  const isSame = (other: Webhook): boolean => addressOf(other, secrets)?.url === href;
  await changeCatalog(caller, catalogId, async (tx) => {
    if (kind === 'email') await requireMailServer(tx);
    const others = await tx.webhook.findMany({ where: { catalogId } });
    if (others.some(isSame)) throw new LineamentError('conflict', 'This address is notified already.');
    if (others.length >= MAX_WEBHOOKS)
      throw new LineamentError('conflict', `A catalog can notify at most ${MAX_WEBHOOKS} addresses.`);
    const webhook = await tx.webhook.create({
      data: {
        ...{ id, catalogId, kind, label, consoleUrl, ...interests },
        name: name || null,
        sealedUrl: secrets.seal(href, id),
        sealedSecret: secret && secrets.seal(secret, href),
      },
    });
    return {
      action: 'automation',
      summary: `Began to notify ${titleOf(webhook)}, ${describeInterests(webhook)}`,
    };
  });
  return { id, secret };
}

/** An address cannot be changed, so its secret and its waiting messages never go anywhere else. */
export function updateWebhook(caller: Caller, { catalogId, id, ...data }: Named & Interests): Promise<void> {
  return changeCatalog(caller, catalogId, async (tx) => {
    await requireWebhook(tx, { catalogId, id });
    const webhook = await tx.webhook.update({ where: { id }, data });
    return {
      action: 'automation',
      summary: `Set ${titleOf(webhook)} to be notified ${describeInterests(webhook)}`,
    };
  });
}

/** An empty name removes it. */
export function renameWebhook(caller: Caller, { name, ...named }: Named & { name: string }): Promise<void> {
  return changeCatalog(caller, named.catalogId, async (tx) => {
    const webhook = await requireWebhook(tx, named);
    await tx.webhook.update({ where: { id: webhook.id }, data: { name: name || null } });
    return { action: 'automation', summary: `Renamed ${titleOf(webhook)} to ${name || webhook.label}` };
  });
}

export function removeWebhook(caller: Caller, named: Named): Promise<void> {
  return changeCatalog(caller, named.catalogId, async (tx) => {
    const webhook = await requireWebhook(tx, named);
    await tx.webhook.delete({ where: { id: webhook.id } });
    return { action: 'automation', summary: `Stopped notifying ${titleOf(webhook)}` };
  });
}

export async function requireWebhook(
  db: Db | Transaction,
  { catalogId, id }: Named,
): Promise<Webhook & { catalog: Catalog }> {
  const webhook = await db.webhook.findFirst({ where: { catalogId, id }, include: { catalog: true } });
  if (webhook) return webhook;
  throw new LineamentError('not-found', 'There is no such webhook. It may have been removed.');
}

function parseMailbox(text: string): { href: string; label: string } {
  const address = parseInput(emailSchema, text);
  return { href: `mailto:${address}`, label: address };
}

function parseAddress(text: string): { href: string; label: string } {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
    throw new LineamentError('bad-input', 'Give the whole address, starting with https:// or http://.');
  if (url.username || url.password)
    throw new LineamentError('bad-input', 'Leave the user name and password out of the address.');
  return { href: url.href, label: labelOf(url) };
}

function describeInterests(webhook: Webhook): string {
  const alerts = webhook.hasAlerts ? '' : ', without alerts';
  return `from ${webhook.leastSeverity} severity up${describeLimits(webhook)}${alerts}`;
}

function titleOf({ name, label }: Webhook): string {
  return name ? `${name} (${label})` : label;
}

/** The path is the secret. Its last characters tell two apart, if it is long enough to spare them. */
function labelOf({ host, pathname, search }: URL): string {
  const secret = pathname + search;
  return `${host}/…${secret.length > 6 * SHOWN_END ? secret.slice(-SHOWN_END) : ''}`;
}
