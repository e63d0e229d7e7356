import { LineamentError } from '@/engine/base/errors';
import { issueAdminLink } from '@/server/auth/invitations';
import { emailSchema } from '@/server/auth/schemas';
import type { SignInSettings } from '@/server/auth/settings';
import type { Services } from '@/server/core/caller';

/** Checks the value of --admin-link. */
export function adminEmail(given: string | undefined, signIn: SignInSettings | null): string | undefined {
  if (given === undefined) return undefined;
  if (!signIn) throw new LineamentError('bad-input', '--admin-link needs sign-in. Set LINEAMENT_PUBLIC_URL.');
  const { data } = emailSchema.safeParse(given);
  if (data) return data;
  throw new LineamentError('bad-input', '--admin-link takes an email address.');
}

/** The line that lets an admin in: the one who was asked for, or else the first, while there is none. */
export async function adminLinkLine(services: Services, email: string | undefined): Promise<string> {
  if (!email && (await services.db.user.count()) > 0) return '';
  const { url } = await issueAdminLink(services, email ?? null);
  const purpose = email ? `sign in as ${email}, an admin, with a new password` : 'become the first admin';
  return `To ${purpose}, open this link within an hour. It works once.\n  ${url}\n`;
}
