import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import type { Db } from '@/server/platform/db/database';
import { hashOf } from './hashed-secret';

const MINUTE = 60_000;
const WINDOW_MS = 15 * MINUTE;

type Limit = readonly [key: string, most: number];

export interface Attempt {
  email: string;
  /** The client's network address. */
  address: string;
}

/** The narrowest comes first, so one client cannot use up the limit that keeps an account open to its owner. */
function limitsOf({ email, address }: Attempt): Limit[] {
  return [
    [`pair ${address} ${email}`, 5],
    [`address ${address}`, 50],
    [`email ${email}`, 30],
  ];
}

/** Runs a check of a password, unless too many have failed. It counts first, so parallel guesses gain nothing. */
export async function limitGuesses<Result>(
  db: Db,
  attempt: Attempt,
  check: () => Promise<Result>,
): Promise<Result> {
  const limits = limitsOf(attempt);
  for (const limit of limits) await spend(db, limit);
  const result = await check();
  await db.signInAttempts.updateMany({
    where: { key: { in: limits.map(([key]) => hashOf(key)) } },
    data: { count: { decrement: 1 } },
  });
  return result;
}

/** For whoever has shown by other means that the account is theirs. */
export async function forgetGuesses(db: Db, attempt: Attempt): Promise<void> {
  const keys = limitsOf(attempt).flatMap(([key]) => (key.startsWith('address') ? [] : hashOf(key)));
  await db.signInAttempts.deleteMany({ where: { key: { in: keys } } });
}

/** Each start of an OIDC sign-in stores a row. */
export function limitOidcStarts(db: Db, address: string): Promise<void> {
  return spend(db, [`oidc ${address}`, 300]);
}

/** Keys are hashed, since people type passwords into the wrong field. */
async function spend(db: Db, [key, most]: Limit): Promise<void> {
  const now = Date.now();
  await db.signInAttempts.deleteMany({ where: { endsAt: { lte: new Date(now) } } });
  const spent = await db.signInAttempts.upsert({
    where: { key: hashOf(key) },
    create: { key: hashOf(key), count: 1, endsAt: new Date(now + WINDOW_MS) },
    update: { count: { increment: 1 } },
  });
  if (spent.count <= most) return;
  const minutes = Math.ceil((spent.endsAt.getTime() - now) / MINUTE);
  throw new LineamentError('too-often', `Too many attempts. Try again in ${count(minutes, 'minute')}.`);
}
