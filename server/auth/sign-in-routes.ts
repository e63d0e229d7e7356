import { isAPIError } from 'better-auth/api';
import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { localPath } from '@/engine/base/local-path';
import { recordTeamEvent } from '@/server/core/audit/team-log';
import { clientAddress } from '@/server/platform/http/client-address';
import { readJson } from '@/server/platform/http/json';
import { forgetGuesses, limitGuesses, limitOidcStarts } from './attempts';
import { type Auth, OIDC_PROVIDER } from './create-auth';
import { acceptInvitation, readOffer } from './join';
import { type ApiEnv, needs } from './route';
import { emailSchema, nameSchema, newPasswordSchema, passwordSchema } from './schemas';
import type { SignInSettings } from './settings';

const credentials = z.object({ email: emailSchema, password: passwordSchema });
const link = z.object({ secret: z.string('The link is incomplete.') });
const acceptance = link.extend({
  password: newPasswordSchema,
  name: nameSchema.optional(),
  email: emailSchema.optional(),
});
const passwordChange = z.object({ currentPassword: passwordSchema, newPassword: newPasswordSchema });

/** Only the OIDC callback is handed to better-auth whole. Its other routes, sign-up among them, cannot be reached. */
export function signInRoutes(auth: Auth, { publicUrl, oidc }: SignInSettings): Hono<ApiEnv> {
  const clientOf = (c: Context<ApiEnv>): string => clientAddress(c.env.incoming, publicUrl);

  const routes = new Hono<ApiEnv>()
    .post('/sign-in', needs('nothing'), async (c) => {
      const body = await readJson(c.env.incoming, credentials);
      const signedIn = await limitGuesses(c.var.caller.db, { email: body.email, address: clientOf(c) }, () =>
        orWrong('The email or the password is wrong.', auth.api.signInEmail({ ...from(c), body })),
      );
      return withCookies(c, signedIn);
    })
    .post('/offer', needs('nothing'), async (c) =>
      c.json(await readOffer(c.var.caller.db, (await readJson(c.env.incoming, link)).secret)),
    )
    .post('/join', needs('nothing'), async (c) => {
      const { db } = c.var.caller;
      const { password, ...given } = await readJson(c.env.incoming, acceptance);
      const { email } = await acceptInvitation(db, { ...given, password });
      await forgetGuesses(db, { email, address: clientOf(c) });
      return withCookies(c, await auth.api.signInEmail({ ...from(c), body: { email, password } }));
    })
    .post('/password', needs('account'), async (c) => {
      const { caller, session } = c.var;
      const body = { ...(await readJson(c.env.incoming, passwordChange)), revokeOtherSessions: true };
      const attempt = { email: session.person?.email ?? '', address: clientOf(c) };
      const changed = await limitGuesses(caller.db, attempt, () =>
        orWrong('That is not your password.', auth.api.changePassword({ ...from(c), body })),
      );
      await recordTeamEvent(caller.db, caller.actor, 'Changed their password');
      return withCookies(c, changed);
    })
    .post('/sign-out', needs('nothing'), async (c) => withCookies(c, await auth.api.signOut(from(c))));
  if (!oidc) return routes;

  return routes
    .post('/oidc', needs('nothing'), async (c) => {
      const { next } = await readJson(c.env.incoming, z.object({ next: z.string().optional() }));
      await limitOidcStarts(c.var.caller.db, clientOf(c));
      const body = { provider: OIDC_PROVIDER, callbackURL: publicUrl + localPath(next) };
      const started = await auth.api.signInSocial({ ...from(c), body }).catch((error: unknown) => {
        if (!isAPIError(error)) throw error;
        throw new LineamentError('unreachable', "The provider did not answer. The console's log says more.");
      });
      return withCookies(c, started, { url: started.response.url });
    })
    .get(`/callback/${OIDC_PROVIDER}`, needs('nothing'), async (c) => {
      const url = publicUrl + c.req.path + new URL(c.req.url).search;
      const { headers } = await auth.handler(new Request(url, { headers: c.req.raw.headers }));
      const location = headers.get('location') ?? '/sign-in?error=failed';
      return c.body(null, 303, { location, 'set-cookie': headers.getSetCookie() });
    });
}

function from(c: Context): { headers: Headers; returnHeaders: true } {
  return { headers: c.req.raw.headers, returnHeaders: true };
}

/** Passes on better-auth's cookies, but not its body, which would show the session's token to scripts. */
function withCookies(c: Context, { headers }: { headers: Headers }, body: object = {}): Response {
  return c.json(body, 200, { 'set-cookie': headers.getSetCookie() });
}

function orWrong<Result>(message: string, check: Promise<Result>): Promise<Result> {
  return check.catch((error: unknown) => {
    throw isAPIError(error) && error.statusCode < 500 ? new LineamentError('bad-input', message) : error;
  });
}
