import type { Metadata } from 'next';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { Shell } from '@/components/pages/shell';
import './globals.css';

export const metadata: Metadata = { title: { default: 'Lineament', template: '%s · Lineament' } };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // The console's own server sets both, whatever the client sent.
  const given = await headers();
  const nonce = given.get('x-nonce') ?? undefined;
  const session = JSON.parse(decodeURIComponent(given.get('x-session') || 'null'));
  return (
    <html lang="en" suppressHydrationWarning>
      <body>
        <Shell nonce={nonce} session={session}>
          {children}
        </Shell>
      </body>
    </html>
  );
}
