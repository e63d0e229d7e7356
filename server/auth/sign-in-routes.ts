import { isAPIError } from 'better-auth/api';
import { fromNodeHeaders } from 'better-auth/node';
import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { localPath } from '@/engine/base/local-path';
import { recordTeamEvent } from '@/server/core/audit/team-log';
import { clientAddress } from '@/server/platform/http/client-address';
import { readJson, sendJson } from '@/server/platform/http/json';
import { forgetGuesses, limitGuesses, limitOidcStarts } from './attempts';
import { type Auth, OIDC_PROVIDER } from './create-auth';
import { acceptInvitation, readOffer } from './join';
import type { Exchange, Route } from './route';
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
export function signInRoutes(auth: Auth, { publicUrl, oidc }: SignInSettings): Route[] {
  const clientOf = ({ request }: Exchange): string => clientAddress(request, publicUrl);

  const passwordRoutes: Route[] = [
    post('sign-in', 'nothing', async (exchange) => {
      const body = await readJson(exchange.request, credentials);
      const signedIn = await limitGuesses(
        exchange.caller.db,
        { email: body.email, address: clientOf(exchange) },
        () =>
          orWrong('The email or the password is wrong.', auth.api.signInEmail({ ...from(exchange), body })),
      );
      answer(exchange, signedIn);
    }),
    post('offer', 'nothing', async ({ caller, request, response }) =>
      sendJson(response, 200, await readOffer(caller.db, (await readJson(request, link)).secret)),
    ),
    post('join', 'nothing', async (exchange) => {
      const { db } = exchange.caller;
      const { password, ...given } = await readJson(exchange.request, acceptance);
      const { email } = await acceptInvitation(db, { ...given, password });
      await forgetGuesses(db, { email, address: clientOf(exchange) });
      answer(exchange, await auth.api.signInEmail({ ...from(exchange), body: { email, password } }));
    }),
    post('password', 'account', async (exchange) => {
      const { caller, request, session } = exchange;
      const body = { ...(await readJson(request, passwordChange)), revokeOtherSessions: true };
      const changed = await limitGuesses(
        caller.db,
        { email: session.person?.email ?? '', address: clientOf(exchange) },
        () => orWrong('That is not your password.', auth.api.changePassword({ ...from(exchange), body })),
      );
      await recordTeamEvent(caller.db, caller.actor, 'Changed their password');
      answer(exchange, changed);
    }),
    post('sign-out', 'nothing', async (exchange) => answer(exchange, await auth.api.signOut(from(exchange)))),
  ];

  const oidcRoutes: Route[] = [
    post('oidc', 'nothing', async (exchange) => {
      const { next } = await readJson(exchange.request, z.object({ next: z.string().optional() }));
      await limitOidcStarts(exchange.caller.db, clientOf(exchange));
      const body = { provider: OIDC_PROVIDER, callbackURL: publicUrl + localPath(next) };
      const started = await auth.api.signInSocial({ ...from(exchange), body }).catch((error: unknown) => {
        if (!isAPIError(error)) throw error;
        throw new LineamentError('unreachable', "The provider did not answer. The console's log says more.");
      });
      answer(exchange, started, { url: started.response.url });
    }),
    {
      method: 'GET',
      path: `/api/auth/callback/${OIDC_PROVIDER}`,
      needs: 'nothing',
      async answer({ request, response, url }) {
        const { headers } = await auth.handler(
          new Request(publicUrl + url.pathname + url.search, { headers: fromNodeHeaders(request.headers) }),
        );
        const location = headers.get('location') ?? '/sign-in?error=failed';
        response.writeHead(303, { location, 'set-cookie': headers.getSetCookie() }).end();
      },
    },
  ];
  return oidc ? [...passwordRoutes, ...oidcRoutes] : passwordRoutes;
}

function post(name: string, needs: Route['needs'], handle: Route['answer']): Route {
  return { method: 'POST', path: `/api/auth/${name}`, needs, answer: handle };
}

function from({ request }: Exchange): { headers: Headers; returnHeaders: true } {
  return { headers: fromNodeHeaders(request.headers), returnHeaders: true };
}

/** Passes on better-auth's cookies, but not its body, which would show the session's token to scripts. */
function answer({ response }: Exchange, { headers }: { headers: Headers }, body: object = {}): void {
  response.setHeader('set-cookie', headers.getSetCookie());
  sendJson(response, 200, body);
}

function orWrong<Result>(message: string, check: Promise<Result>): Promise<Result> {
  return check.catch((error: unknown) => {
    throw isAPIError(error) && error.statusCode < 500 ? new LineamentError('bad-input', message) : error;
  });
}
