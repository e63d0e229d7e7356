import { byReason } from '@/engine/reports/not-checked';
import type { Caller } from '@/server/core/caller';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { type ScanSummary, summaryOf } from '@/server/core/scans/scan-summary';
import type { Catalog, Scan } from '@/server/platform/db/generated/client';
import { visibleTo } from './catalog-access';
import { type FeedView, feedViewOf } from './feed-view';

export type ScanView = Pick<Scan, 'id' | 'status' | 'progress' | 'activity' | 'error' | 'loss' | 'isLive'>;

/** A catalog as the browser may see it: without its token. */
export interface CatalogView extends Pick<Catalog, 'id' | 'name' | 'kind' | 'url' | 'webUrl' | 'isLimited'> {
  hasToken: boolean;
  fileNames: string[];
  /** The newest scan, whatever became of it. */
  latestScan: ScanView | null;
  /** The scan that the findings come from, with how many causes kept something from being checked. */
  goodScan: { id: number; at: string; size: ScanSummary['size']; gaps: number } | null;
  /** Null unless it is a DataHub. */
  feed: FeedView | null;
}

export async function listCatalogs({ db, actor }: Caller): Promise<CatalogView[]> {
  const catalogs = await db.catalog.findMany({
    where: visibleTo(actor),
    orderBy: { createdAt: 'asc' },
    include: {
      scans: {
        orderBy: { id: 'desc' },
        take: 1,
        select: {
          id: true,
          status: true,
          progress: true,
          activity: true,
          error: true,
          loss: true,
          isLive: true,
          fileIds: true,
        },
      },
      blobs: { select: { id: true, name: true } },
      feed: { omit: { changedUrns: true } },
    },
  });
  return Promise.all(
    catalogs.map(async ({ sealedToken, scans: [latest], blobs, feed, ...catalog }) => {
      const { id, name, kind, url, webUrl, isLimited } = catalog;
      const good = await lastGoodScan(db, id);
      const fileIds = (good ?? latest)?.fileIds ?? [];
      return {
        ...{ id, name, kind, url, webUrl, isLimited },
        hasToken: sealedToken !== null,
        fileNames: fileIds.flatMap((fileId) => blobs.find((blob) => blob.id === fileId)?.name ?? []),
        latestScan: latest ?? null,
        goodScan: good && goodScanOf(good),
        feed: feedViewOf({ kind, url }, feed),
      };
    }),
  );
}

function goodScanOf(scan: Scan): CatalogView['goodScan'] {
  const { size, notChecked } = summaryOf(scan);
  return { id: scan.id, at: scan.finishedAt?.toISOString() ?? '', size, gaps: byReason(notChecked).length };
}
