import type { IncomingHttpHeaders } from 'node:http';
import { LineamentError } from '@/engine/base/errors';
import { hashOf } from '@/server/auth/hashed-secret';
import { type Actor, tokenActor } from '@/server/platform/actors';
import type { Db } from '@/server/platform/db/database';

/** Lets a secret scanner know a token, and tells it from one that a proxy adds. */
export const TOKEN_PREFIX = 'lnm_';
const USE_PRECISION_MS = 60_000;

export function tokenIn({ authorization = '' }: IncomingHttpHeaders): string | null {
  const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
  return token?.startsWith(TOKEN_PREFIX) ? token : null;
}

export async function actorOfToken(db: Db, secret: string): Promise<Actor> {
  const token = await db.apiToken.findUnique({ where: { hash: hashOf(secret) }, include: { owner: true } });
  if (!token) throw new LineamentError('unauthenticated', 'The token is unknown, or has been revoked.');
  const now = new Date();
  if (token.expiresAt && token.expiresAt <= now)
    throw new LineamentError('unauthenticated', `The token expired at ${token.expiresAt.toISOString()}.`);
  if (now.getTime() - (token.lastUsedAt?.getTime() ?? 0) > USE_PRECISION_MS)
    await db.apiToken.updateMany({ where: { id: token.id }, data: { lastUsedAt: now } });
  return tokenActor(token);
}
