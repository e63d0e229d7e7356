'use client';

import { CircleAlert, ScanSearch } from 'lucide-react';
import { useParams } from 'next/navigation';
import { type ReactNode, useMemo } from 'react';
import { CatalogContext } from '@/components/shared/catalog-context';
import { NotFoundPage } from '@/components/shared/fallback-pages';
import { PageBar } from '@/components/shared/page';
import { CATALOGS_ROUTE, routesOf } from '@/components/shared/routes';
import { ButtonLink } from '@/components/shared/ui/button';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import type { CatalogView } from '@/server/core/catalogs/list-catalogs';
import { RescanButton, ScanStatus } from './scan-status';
import { isScanning, useCatalogs } from './use-catalogs';

/** Shows a catalog's pages once it has been scanned, and its first scan until then. */
export function CatalogGate({ children }: { children: ReactNode }): ReactNode {
  const { catalogId } = useParams<{ catalogId: string }>();
  const catalogs = useCatalogs();
  const catalog = catalogs.data?.find(({ id }) => id === catalogId);
  const open = useMemo(
    () => catalog && { catalog, catalogId: catalog.id, routes: routesOf(catalog.id) },
    [catalog],
  );

  if (!open) return <Loaded query={catalogs}>{() => <NotFoundPage />}</Loaded>;
  if (!open.catalog.goodScan) return <FirstScan catalog={open.catalog} />;
  return <CatalogContext value={open}>{children}</CatalogContext>;
}

function FirstScan({ catalog }: { catalog: CatalogView }): ReactNode {
  const isBusy = isScanning(catalog);
  const actions = (
    <>
      <RescanButton catalog={catalog} />
      <ButtonLink href={CATALOGS_ROUTE}>Change its source</ButtonLink>
    </>
  );
  return (
    <>
      <PageBar title={catalog.name} />
      <EmptyState
        icon={isBusy ? ScanSearch : CircleAlert}
        title={isBusy ? 'Scanning for the first time' : 'This catalog has not been scanned'}
        action={!isBusy && actions}
      >
        <div className="mt-2 text-left">
          <ScanStatus catalog={catalog} />
        </div>
      </EmptyState>
    </>
  );
}
