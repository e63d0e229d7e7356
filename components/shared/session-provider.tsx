import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import type { SessionView } from '@/server/auth/gate';
import { SESSION_KEY, SessionContext } from './use-session';

async function fetchSession(): Promise<SessionView> {
  const response = await fetch('/api/session');
  if (!response.ok) throw new Error(`The session could not be read: ${response.status}`);
  return response.json();
}

/** Starts from what the server rendered the page for, and follows a change of role or the session's end. */
export function SessionProvider({
  initial,
  children,
}: {
  initial: SessionView;
  children: ReactNode;
}): ReactNode {
  const { data: session } = useQuery({
    queryKey: SESSION_KEY,
    queryFn: fetchSession,
    initialData: initial,
    enabled: initial.hasSignIn && initial.person !== null,
  });
  const hasEnded = initial.person !== null && session.person?.id !== initial.person.id;
  useEffect(() => {
    // The server then leads to the sign-in page, and back here afterwards.
    if (hasEnded) location.reload();
  }, [hasEnded]);
  return <SessionContext value={hasEnded ? initial : session}>{children}</SessionContext>;
}
