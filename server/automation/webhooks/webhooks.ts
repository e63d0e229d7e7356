import { randomUUID } from 'node:crypto';
import { LineamentError } from '@/engine/base/errors';
import type { Severity } from '@/engine/base/severity';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller } from '@/server/core/caller';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Catalog, Webhook } from '@/server/platform/db/generated/client';
import { asJson } from '@/server/platform/db/storable';
import { claimedUntil, deliver } from './deliver';
import type { Message } from './message';
import { newSigningSecret } from './send';

const MAX_WEBHOOKS = 20;
const SHOWN_END = 4;

type Named = Pick<Webhook, 'catalogId' | 'id'>;
type NewWebhook = Pick<Webhook, 'catalogId' | 'kind' | 'leastSeverity'> & { url: string; name?: string };

/** The signing secret is returned here, and never again. */
export async function addWebhook(
  caller: Caller,
  { catalogId, kind, url, leastSeverity, name }: NewWebhook,
): Promise<{ id: string; secret: string | null }> {
  const { secrets, consoleUrl } = caller;
  const address = parseAddress(url);
  const id = randomUUID();
  const label = labelOf(address);
  const secret = kind === 'webhook' ? newSigningSecret() : null;
  const isSame = (other: Webhook): boolean => {
    try {
      return secrets.open(other.sealedUrl, other.id) === address.href;
    } catch {
      return false;
    }
  };
  await changeCatalog(caller, catalogId, async (tx) => {
    const others = await tx.webhook.findMany({ where: { catalogId } });
    if (others.some(isSame)) throw new LineamentError('conflict', 'This address is notified already.');
    if (others.length >= MAX_WEBHOOKS)
      throw new LineamentError('conflict', `A catalog can notify at most ${MAX_WEBHOOKS} addresses.`);
    await tx.webhook.create({
      data: {
        ...{ id, catalogId, kind, label, leastSeverity, consoleUrl },
        name: name || null,
        sealedUrl: secrets.seal(address.href, id),
        sealedSecret: secret && secrets.seal(secret, address.href),
      },
    });
    return {
      action: 'automation',
      summary: `Began to notify ${titleOf({ name, label })}, from ${leastSeverity} severity up`,
    };
  });
  return { id, secret };
}

/** An address cannot be changed, so its secret and its waiting messages never go anywhere else. */
export function updateWebhook(
  caller: Caller,
  { leastSeverity, ...named }: Named & { leastSeverity: Severity },
): Promise<void> {
  return changeCatalog(caller, named.catalogId, async (tx) => {
    const webhook = await requireWebhook(tx, named);
    await tx.webhook.update({ where: { id: webhook.id }, data: { leastSeverity } });
    return {
      action: 'automation',
      summary: `Set ${titleOf(webhook)} to be notified from ${leastSeverity} severity up`,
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

/** Sends a test at once, from this process, and says why it failed if it did. */
export async function testWebhook(caller: Caller, named: Named): Promise<{ error: string | null }> {
  const { catalog, ...webhook } = await requireWebhook(caller.db, named);
  const message: Message = {
    type: 'test',
    at: new Date().toISOString(),
    catalog: { id: catalog.id, name: catalog.name },
    counts: { new: 0, regressed: 0, worsened: 0 },
    ...{ scanId: null, findings: [], part: 1, parts: 1 },
  };
  const delivery = await caller.db.delivery.create({
    data: {
      ...{ id: randomUUID(), webhookId: webhook.id, message: asJson(message) },
      ...{ attempts: 1, nextAttemptAt: claimedUntil() },
    },
  });
  return { error: (await deliver(caller, webhook, delivery))?.cause ?? null };
}

async function requireWebhook(
  db: Db | Transaction,
  { catalogId, id }: Named,
): Promise<Webhook & { catalog: Catalog }> {
  const webhook = await db.webhook.findFirst({ where: { catalogId, id }, include: { catalog: true } });
  if (webhook) return webhook;
  throw new LineamentError('not-found', 'There is no such webhook. It may have been removed.');
}

function parseAddress(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
    throw new LineamentError('bad-input', 'Give the whole address, starting with https:// or http://.');
  if (url.username || url.password)
    throw new LineamentError('bad-input', 'Leave the user name and password out of the address.');
  return url;
}

function titleOf({ name, label }: { name?: string | null; label: string }): string {
  return name ? `${name} (${label})` : label;
}

/** The path is the secret. Its last characters tell two apart, if it is long enough to spare them. */
function labelOf({ host, pathname, search }: URL): string {
  const secret = pathname + search;
  return `${host}/…${secret.length > 6 * SHOWN_END ? secret.slice(-SHOWN_END) : ''}`;
}
