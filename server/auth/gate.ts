import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import { Hono } from 'hono';
import { LineamentError } from '@/engine/base/errors';
import type { Role } from '@/engine/base/permissions';
import type { Services } from '@/server/core/caller';
import { type Actor, LOCAL_USER } from '@/server/platform/actors';
import { ownAccountTest, systemOwnerCheck } from '@/server/platform/http/peer-account';
import type { ApiEnv } from './route';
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
  /** Whether anything at all is answered on this connection. */
  admits(socket: Socket): Promise<boolean>;
  identify(headers: IncomingHttpHeaders): Promise<Visitor>;
  /** For signing in and out. */
  routes: Hono<ApiEnv>;
}

const LOCAL_SESSION: SessionView = {
  hasSignIn: false,
  provider: null,
  person: { ...LOCAL_USER, email: null },
};

const ANYBODY_IS_ADMIN =
  'This system cannot tell which account is calling, so every account on this machine is an admin of the console. If you share the machine, set LINEAMENT_PUBLIC_URL to switch sign-in on.';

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
  const owns = systemOwnerCheck();
  if (!owns) services.log.warn(ANYBODY_IS_ADMIN);
  // Asked again at each request, since another console on this database may gain a team.
  return {
    admits: owns ? ownAccountTest(owns) : async () => true,
    identify: admitLocalUser,
    routes: new Hono(),
  };
}
