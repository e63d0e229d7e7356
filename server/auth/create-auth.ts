import { prismaAdapter } from 'better-auth/adapters/prisma';
import { APIError } from 'better-auth/api';
import { betterAuth } from 'better-auth/minimal';
import { type GenericOAuthConfig, genericOAuth } from 'better-auth/plugins/generic-oauth';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from '@/engine/base/passwords';
import { recordTeamEvent } from '@/server/core/audit/team-log';
import type { Services } from '@/server/core/caller';
import { MAX_NAME_LENGTH, personActor, plainName } from '@/server/platform/actors';
import type { User } from '@/server/platform/db/generated/client';
import { storable } from '@/server/platform/db/storable';
import { claimInvitation } from './join';
import type { OidcSettings, SignInSettings } from './settings';

export const OIDC_PROVIDER = 'oidc';
const SESSION_SECONDS = 7 * 24 * 3600;

export type Auth = ReturnType<typeof createAuth>;

/** better-auth checks passwords, speaks OIDC and keeps sessions. Who may join, and as what, is decided here. */
export function createAuth({ db, log, secrets }: Services, { publicUrl, oidc }: SignInSettings) {
  // The variable would overrule the option.
  process.env.BETTER_AUTH_TELEMETRY = '0';
  return betterAuth({
    telemetry: { enabled: false },
    baseURL: publicUrl,
    secret: secrets.derive('sessions'),
    database: prismaAdapter(db, { provider: 'postgresql' }),
    logger: { level: 'error', log: (_level, cause) => log.warn({ cause }, 'A sign-in failed') },
    onAPIError: { errorURL: '/sign-in' },
    // Its own limiter goes by address alone, and counts the attempts that succeed.
    rateLimit: { enabled: false },
    advanced: {
      cookiePrefix: 'lineament',
      useSecureCookies: publicUrl.startsWith('https:'),
      ipAddress: { disableIpTracking: true },
    },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: MIN_PASSWORD_LENGTH,
      maxPasswordLength: MAX_PASSWORD_LENGTH,
    },
    user: { additionalFields: { role: { type: 'string', required: false, input: false } } },
    account: { updateAccountOnSignIn: false },
    plugins: [genericOAuth({ config: oidc ? [providerOf(oidc)] : [] })],
    databaseHooks: {
      user: {
        create: {
          async before({ email, emailVerified, name }) {
            if (!emailVerified) throw refusal('email_not_verified');
            const role = await claimInvitation(db, email);
            if (!role) throw refusal('not_invited');
            const shown = plainName(storable(name.slice(0, MAX_NAME_LENGTH))) || email.split('@')[0];
            return { data: { role, name: shown, image: null } };
          },
          after: (user) =>
            recordTeamEvent(db, personActor(user as User), `Joined as ${user.role}, through ${oidc?.name}`),
        },
      },
      // Nothing is asked of the provider after sign-in, so its tokens are not kept.
      account: {
        create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) },
      },
    },
  });
}

const refusal = (code: string): APIError => new APIError('FORBIDDEN', { code, message: code });

function providerOf({ issuer, clientId, clientSecret, trustsEmails }: OidcSettings): GenericOAuthConfig {
  return {
    providerId: OIDC_PROVIDER,
    discoveryUrl: `${issuer}/.well-known/openid-configuration`,
    clientId,
    clientSecret,
    // The one method that OAuth 2.0 requires of every provider.
    authentication: clientSecret ? 'basic' : undefined,
    scopes: ['openid', 'email', 'profile'],
    requireIdTokenVerification: true,
    disableProviderLogout: true,
    // A subject is unique only at its issuer, and the issuer may be changed.
    accountSubject: ({ profile }) => `${issuer} ${profile.sub}`,
    mapProfileToUser: ({ email_verified: isVerified }) =>
      trustsEmails && isVerified === undefined ? { emailVerified: true } : {},
  };
}
