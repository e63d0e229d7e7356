'use client';

import { setNonce } from 'get-nonce';
import { ThemeProvider } from 'next-themes';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, useEffect, useState } from 'react';
import { ApiProvider } from '@/components/api/api-provider';
import { ToastProvider } from '@/components/ui/toast';
import { Sidebar } from './sidebar';

export function Shell({ nonce, children }: { nonce: string | undefined; children: ReactNode }): ReactNode {
  // Dialogs add a style element to lock scrolling, and only the document's first nonce admits it.
  const [documentNonce = ''] = useState(nonce);
  useEffect(() => setNonce(documentNonce), [documentNonce]);
  return (
    <ThemeProvider attribute="class" nonce={documentNonce}>
      <NuqsAdapter>
        <ToastProvider>
          <ApiProvider>
            <div className="flex h-dvh print:block print:h-auto print:[&>nav]:hidden">
              <Sidebar />
              <main className="flex min-w-0 flex-1 flex-col border-l bg-surface print:block print:border-0">
                {children}
              </main>
            </div>
          </ApiProvider>
        </ToastProvider>
      </NuqsAdapter>
    </ThemeProvider>
  );
}
