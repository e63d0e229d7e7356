import { createContext, useContext } from 'react';
import { type Permission, roleMay, roleNeeded } from '@/engine/base/permissions';
import type { SessionView } from '@/server/auth/gate';

export const SIGNED_OUT: SessionView = { hasSignIn: true, provider: null, person: null };
export const SESSION_KEY = ['session'];

export const SessionContext = createContext(SIGNED_OUT);

export function useSession(): SessionView {
  return useContext(SessionContext);
}

/** Why the person may not do this, or null if they may. It only spares them a refusal: the server decides. */
export function useRefusal(permission: Permission | undefined): string | null {
  const role = useSession().person?.role ?? 'viewer';
  return permission && !roleMay(role, permission) ? roleNeeded(permission, role) : null;
}

export function useMay(permission: Permission): boolean {
  return useRefusal(permission) === null;
}
