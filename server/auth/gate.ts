import type { IncomingHttpHeaders } from 'node:http';
import { LineamentError } from '@/engine/errors';
import type { Role } from '@/engine/team/permissions';
import { type Actor, LOCAL_USER, type Services } from '@/server/caller';
import type { Route } from '@/server/http/route';
import type { SignInSettings } from './settings';

/** Whoever is at the browser. */
export interface Person {
  id: string;
  name: string;
  /** Null for the local user. */
  email: string | null;
  role: Role;
}

/** What the pages know of sign-in. */
export interface SessionView {
  hasSignIn: boolean;
  /** The OIDC provider's name. */
  provider: string | null;
  person: Person | null;
}

export interface Visitor {
  actor: Actor;
  session: SessionView;
}

/** Tells who is asking. */
export interface Gate {
  identify(headers: IncomingHttpHeaders): Promise<Visitor>;
  /** For signing in and out. */
  routes: readonly Route[];
}

const LOCAL_SESSION: SessionView = {
  hasSignIn: false,
  provider: null,
  person: { ...LOCAL_USER, email: null },
};

export async function openGate(services: Services, settings: SignInSettings | null): Promise<Gate> {
  if (settings) return (await import('./team-gate')).teamGate(services, settings);

  const admitLocalUser = async (): Promise<Visitor> => {
    if (!(await services.db.user.findFirst({ select: { id: true } })))
      return { actor: LOCAL_USER, session: LOCAL_SESSION };
    throw new LineamentError(
      'forbidden',
      'This database belongs to a team, so it is served only with sign-in. Set LINEAMENT_PUBLIC_URL to the address that people open, even if that is http://127.0.0.1 and the port.',
    );
  };
  await admitLocalUser();
  // Asked again at each request, since another console on this database may gain a team.
  return { identify: admitLocalUser, routes: [] };
}
