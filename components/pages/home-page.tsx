'use client';

import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { useCatalogs, useCurrentCatalog } from '@/components/catalogs/use-catalogs';
import { CATALOGS_ROUTE, routesOf } from '@/components/shared/routes';
import { Loaded } from '@/components/shared/ui/states';

export function HomePage(): ReactNode {
  const catalog = useCurrentCatalog();
  return (
    <Loaded query={useCatalogs()}>
      {() => redirect(catalog ? routesOf(catalog.id).overview : CATALOGS_ROUTE)}
    </Loaded>
  );
}
