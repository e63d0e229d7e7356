import { hashPassword } from 'better-auth/crypto';
import { personActor } from '@/server/auth/actors';
import { PASSWORD_PROVIDER } from '@/server/auth/members';
import { createToken } from '@/server/tokens/manage-tokens';

/** Puts somebody on the team without an invitation. */
export async function addMember(db, { email, role, password }) {
  const user = await db.user.create({
    data: { email, role, name: email.split('@')[0], emailVerified: true },
  });
  if (password) {
    const account = { userId: user.id, accountId: user.id, providerId: PASSWORD_PROVIDER };
    await db.account.create({ data: { ...account, password: await hashPassword(password) } });
  }
  return user;
}

export function addToken(db, user, scopes) {
  return createToken({ db, actor: personActor(user) }, { name: scopes.join(' '), scopes, days: null });
}
