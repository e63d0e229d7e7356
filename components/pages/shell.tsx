'use client';

import { setNonce } from 'get-nonce';
import { usePathname } from 'next/navigation';
import { ThemeProvider } from 'next-themes';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, useEffect, useState } from 'react';
import { ApiProvider } from '@/components/shared/api/api-provider';
import { JOIN_ROUTE, SIGN_IN_ROUTE } from '@/components/shared/routes';
import { SessionProvider } from '@/components/shared/session-provider';
import { ToastProvider } from '@/components/shared/ui/toast';
import { SIGNED_OUT } from '@/components/shared/use-session';
import type { SessionView } from '@/server/auth/gate';
import { Frame } from './frame';

interface ShellProps {
  nonce: string | undefined;
  session: SessionView | null;
  children: ReactNode;
}

export function Shell({ nonce, session, children }: ShellProps): ReactNode {
  // Dialogs add a style element to lock scrolling, and only the document's first nonce admits it.
  const [documentNonce = ''] = useState(nonce);
  useEffect(() => setNonce(documentNonce), [documentNonce]);
  const path = usePathname();
  const isSignInScreen = !session?.person || path === SIGN_IN_ROUTE || path === JOIN_ROUTE;
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange nonce={documentNonce}>
      <NuqsAdapter>
        <ToastProvider>
          <ApiProvider>
            <SessionProvider initial={session ?? SIGNED_OUT}>
              {isSignInScreen ? children : <Frame path={path}>{children}</Frame>}
            </SessionProvider>
          </ApiProvider>
        </ToastProvider>
      </NuqsAdapter>
    </ThemeProvider>
  );
}
