import { unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { eitherOf, listOf } from '@/engine/base/prose';
import { memberId } from '@/server/auth/invitations';
import { emailSchema } from '@/server/auth/schemas';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller, InCatalog } from '@/server/core/caller';
import { gatherNotice, hasMailServer } from '@/server/core/outbox/notices';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { OwnerMail, Prisma } from '@/server/platform/db/generated/client';
import { requireMailServer } from './mail-server';

// Whoever can edit the catalog can name any address as an owner, so an admin chooses the domains that get mail.
// A limited catalog is for its chosen members alone, and somebody with no account cannot be one of them.

export type OwnerMailTerms = Pick<OwnerMail, 'domains' | 'excluded'>;

export interface OwnerMailView {
  /** Null while it is off. */
  terms: OwnerMailTerms | null;
  isLimited: boolean;
  /** The owners of undecided findings who have no account, whether or not they are written to. */
  owners: { address: string; findings: number }[];
}

const IS_OPEN_TO_ALL = { catalog: { isLimited: false } };

export function allows({ domains, excluded }: OwnerMailTerms, address: string): boolean {
  const isWellFormed = emailSchema.safeParse(address).data === address;
  return isWellFormed && domains.includes(address.split('@')[1] ?? '') && !excluded.includes(address);
}

/** All that an owner with no account may be told of. Null if no catalog writes to them. */
export async function findingsOwnedBy(db: Db, address: string): Promise<Prisma.FindingWhereInput | null> {
  const all = await db.ownerMail.findMany({ where: IS_OPEN_TO_ALL });
  const catalogIds = all.filter((terms) => allows(terms, address)).map(({ catalogId }) => catalogId);
  return catalogIds.length > 0 ? { catalogId: { in: catalogIds }, ownerEmails: { has: address } } : null;
}

/** Takes the scan's own transaction. Each owner gets one message, of what is new or worse in their own assets. */
export async function tellOwners(tx: Transaction, catalogId: string, scanId: number): Promise<void> {
  const terms = await tx.ownerMail.findFirst({ where: { catalogId, ...IS_OPEN_TO_ALL } });
  if (!terms || !(await hasMailServer(tx))) return;
  const owners = await tx.$queryRaw<{ address: string; ids: string[] }[]>`
    SELECT address, array_agg(DISTINCT f.id) AS ids
    FROM "FindingEvent" e JOIN "Finding" f ON f."catalogId" = e."catalogId" AND f.id = e."findingId",
      unnest(f."ownerEmails") AS address
    WHERE e."scanId" = ${scanId} AND e.kind IN ('opened', 'regressed', 'worsened')
      AND address NOT IN (SELECT email FROM "User")
    GROUP BY address`;
  for (const { address, ids } of owners)
    if (allows(terms, address))
      await gatherNotice(tx, { type: 'owned', ids }, { recipient: address, catalogId });
}

/** The owners with no account who may be written to, and have a finding that is due by then. */
export async function ownersWithDue(tx: Transaction, dueBy: Date): Promise<string[]> {
  const addresses: string[][] = [];
  for (const terms of await tx.ownerMail.findMany({ where: IS_OPEN_TO_ALL })) {
    const rows = await tx.$queryRaw<{ address: string }[]>`
      SELECT DISTINCT address FROM "Finding", unnest("ownerEmails") AS address
      WHERE "catalogId" = ${terms.catalogId} AND "dueAt" <= ${dueBy.toISOString()}::timestamptz
        AND address NOT IN (SELECT email FROM "User")`;
    addresses.push(rows.map(({ address }) => address).filter((address) => allows(terms, address)));
  }
  return unique(addresses.flat());
}

export async function getOwnerMail({ db }: Caller, { catalogId }: InCatalog): Promise<OwnerMailView> {
  const owners = await db.$queryRaw<OwnerMailView['owners']>`
    SELECT address, count(*)::int AS findings FROM "Finding", unnest("ownerEmails") AS address
    WHERE "catalogId" = ${catalogId} AND status IN ('open', 'regressed') AND address NOT IN (SELECT email FROM "User")
    GROUP BY address ORDER BY findings DESC, address`;
  return {
    terms: await db.ownerMail.findUnique({ where: { catalogId }, omit: { catalogId: true } }),
    isLimited: (await db.catalog.count({ where: { id: catalogId, isLimited: true } })) > 0,
    owners: owners.filter(({ address }) => emailSchema.safeParse(address).success),
  };
}

/** Null switches it off. */
export function setOwnerMail(
  caller: Caller,
  { catalogId, terms }: InCatalog & { terms: OwnerMailTerms | null },
): Promise<void> {
  memberId(caller.actor);
  return changeCatalog(caller, catalogId, async (tx, { isLimited }) => {
    const { count } = await tx.ownerMail.deleteMany({ where: { catalogId } });
    if (!terms)
      return count > 0 ? { action: 'automation', summary: 'Stopped emailing owners with no account' } : null;
    if (isLimited)
      throw new LineamentError(
        'conflict',
        'This catalog is limited to chosen members, so it emails nobody who has no account.',
      );
    await requireMailServer(tx);
    const [domains, excluded] = [unique(terms.domains), unique(terms.excluded)];
    await tx.ownerMail.create({ data: { catalogId, domains, excluded } });
    const but = excluded.length > 0 ? `, but not ${listOf(excluded, excluded.length)}` : '';
    return {
      action: 'automation',
      summary: `Set owners with no account at ${eitherOf(domains)} to be emailed${but}`,
    };
  });
}
