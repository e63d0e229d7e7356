'use client';

import type { ReactNode } from 'react';
import { CatalogGate } from '@/components/catalogs/catalog-gate';
import { DismissProvider } from '@/components/findings/dismiss-provider';

export function CatalogLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <CatalogGate>
      <DismissProvider>{children}</DismissProvider>
    </CatalogGate>
  );
}
