import { fromNodeHeaders } from 'better-auth/node';
import type { Services } from '@/server/core/caller';
import { ANONYMOUS, personActor } from '@/server/platform/actors';
import type { User } from '@/server/platform/db/generated/client';
import { createAuth } from './create-auth';
import type { Gate } from './gate';
import type { SignInSettings } from './settings';
import { signInRoutes } from './sign-in-routes';
import { actorOfToken, tokenIn } from './tokens/check-token';

/** Sessions, tokens and roles are read at every request, so a change takes effect at once on every console. */
export function teamGate(services: Services, settings: SignInSettings): Gate {
  const auth = createAuth(services, settings);
  const signedOut = { hasSignIn: true, provider: settings.oidc?.name ?? null, person: null };
  return {
    routes: signInRoutes(auth, settings),
    admits: async () => true,
    async identify(headers) {
      const token = tokenIn(headers);
      if (token) return { actor: await actorOfToken(services.db, token), session: signedOut };
      const found = await auth.api.getSession({ headers: fromNodeHeaders(headers) });
      if (!found) return { actor: ANONYMOUS, session: signedOut };
      const user = found.user as User;
      const { id, name, email, role } = user;
      return { actor: personActor(user), session: { ...signedOut, person: { id, name, email, role } } };
    },
  };
}
