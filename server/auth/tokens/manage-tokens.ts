import { unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import type { Scope } from '@/engine/base/permissions';
import { newSecret } from '@/server/auth/hashed-secret';
import { memberId } from '@/server/auth/invitations';
import { lockMember } from '@/server/auth/members';
import { lockTeam, recordTeamEvent } from '@/server/core/audit/team-log';
import type { Caller } from '@/server/core/caller';
import type { Actor } from '@/server/platform/actors';
import { authorize, may } from '@/server/platform/authorize';
import type { ApiToken } from '@/server/platform/db/generated/client';
import { TOKEN_PREFIX } from './check-token';

const DAY = 86_400_000;

export interface TokenView extends Pick<ApiToken, 'id' | 'name' | 'ending' | 'scopes'> {
  owner: string;
  expiresAt: string | null;
  lastUsedAt: string | null;
}

/** An admin sees and revokes everybody's. */
const inReachOf = (actor: Actor): { ownerId?: string } =>
  may(actor, 'administer') ? {} : { ownerId: memberId(actor) };

export async function listTokens({ db, actor }: Caller): Promise<TokenView[]> {
  const tokens = await db.apiToken.findMany({
    where: inReachOf(actor),
    include: { owner: true },
    orderBy: { createdAt: 'desc' },
  });
  return tokens.map(({ id, name, ending, scopes, owner, expiresAt, lastUsedAt }) => ({
    ...{ id, name, ending, scopes },
    owner: owner.name,
    expiresAt: expiresAt?.toISOString() ?? null,
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  }));
}

/** Returns the token, which cannot be seen again. With no `days`, it lasts until it is revoked. */
export async function createToken(
  { db, actor }: Pick<Caller, 'db' | 'actor'>,
  { name, scopes: asked, days }: { name: string; scopes: Scope[]; days: number | null },
): Promise<string> {
  const ownerId = memberId(actor);
  const scopes = unique(asked);
  for (const scope of scopes) authorize(actor, scope);
  const { secret, hash } = newSecret(TOKEN_PREFIX);
  const expiresAt = days === null ? null : new Date(Date.now() + days * DAY);
  await db.$transaction(async (tx) => {
    await lockMember(tx, ownerId);
    // The audit trail knows a token by its name and owner.
    if (await tx.apiToken.findFirst({ where: { ownerId, name } }))
      throw new LineamentError('conflict', `You have a token called "${name}" already.`);
    await tx.apiToken.create({ data: { ownerId, name, hash, scopes, expiresAt, ending: secret.slice(-4) } });
    await recordTeamEvent(tx, actor, `Made the token "${name}", for ${scopes.join(', ')}`);
  });
  return secret;
}

export async function revokeToken({ db, actor }: Caller, { id }: { id: string }): Promise<void> {
  await db.$transaction(async (tx) => {
    await lockTeam(tx);
    const token = await tx.apiToken.findFirst({
      where: { id, ...inReachOf(actor) },
      include: { owner: true },
    });
    if (!token) throw new LineamentError('not-found', 'You have no such token.');
    await tx.apiToken.delete({ where: { id } });
    await recordTeamEvent(tx, actor, `Revoked the token "${token.name}" of ${token.owner.email}`);
  });
}
