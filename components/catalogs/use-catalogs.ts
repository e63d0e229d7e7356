import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import { useEffect } from 'react';
import { readAgain } from '@/components/shared/api/read-again';
import { useTRPC } from '@/components/shared/api/trpc';
import { useOnChange } from '@/components/shared/ui/use-on-change';
import type { CatalogView } from '@/server/core/catalogs/list-catalogs';

const LAST_CATALOG = 'lineament.catalog';
const POLL_MS = { scanning: 400, followed: 3_000, idle: 30_000 };

export function isScanning({ latestScan }: CatalogView): boolean {
  return latestScan?.status === 'queued' || latestScan?.status === 'running';
}

export function isFollowed({ feed }: CatalogView): boolean {
  return feed !== null && feed.state !== 'off' && feed.state !== 'unavailable';
}

function pollMsOf(catalogs: readonly CatalogView[] = []): number {
  if (catalogs.some(isScanning)) return POLL_MS.scanning;
  return catalogs.some(isFollowed) ? POLL_MS.followed : POLL_MS.idle;
}

export function useCatalogs(): UseQueryResult<CatalogView[], unknown> {
  return useQuery(
    useTRPC().catalogs.list.queryOptions(undefined, {
      refetchInterval: ({ state }) => pollMsOf(state.data),
    }),
  );
}

/** The catalog in the URL, or else the one that was open last. */
export function useCurrentCatalog(): CatalogView | undefined {
  const { catalogId } = useParams<{ catalogId?: string }>();
  const catalogs = useCatalogs().data;
  useEffect(() => {
    if (catalogId) localStorage.setItem(LAST_CATALOG, catalogId);
  }, [catalogId]);
  if (!catalogs) return undefined;
  const wanted = catalogId ?? localStorage.getItem(LAST_CATALOG);
  return catalogs.find(({ id }) => id === wanted) ?? catalogs[0];
}

/** Whatever is on screen is read again when a scan has finished. */
export function useRefreshAfterScans(): void {
  const queryClient = useQueryClient();
  const scans = useCatalogs()
    .data?.map(({ goodScan }) => goodScan?.id)
    .join();
  useOnChange(scans, () => void readAgain(queryClient));
}
