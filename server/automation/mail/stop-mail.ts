import { recordAudit } from '@/server/core/audit/record-audit';
import type { Actor } from '@/server/platform/actors';
import type { Transaction } from '@/server/platform/db/database';
import { allows } from './owner-mail';

const REASON = 'They were removed from the team.';

/**
 * Ends the mail that needs no account, for somebody who has just lost theirs. Their account was what held it
 * back, so they would otherwise hear more than they did as a member. Every catalog is locked.
 */
export async function stopMailTo(tx: Transaction, actor: Actor, address: string): Promise<void> {
  const record = (catalogId: string, summary: string): Promise<void> =>
    recordAudit(tx, catalogId, actor, [{ action: 'automation', summary, reason: REASON }]);

  for (const { id, catalogId } of await tx.webhook.findMany({ where: { kind: 'email', label: address } })) {
    await tx.webhook.delete({ where: { id } });
    await record(catalogId, `Stopped notifying ${address}`);
  }
  for (const terms of await tx.ownerMail.findMany()) {
    if (!allows(terms, address)) continue;
    const { catalogId } = terms;
    await tx.ownerMail.update({ where: { catalogId }, data: { excluded: { push: address } } });
    await record(catalogId, `Left ${address} out of the email to owners with no account`);
  }
}
