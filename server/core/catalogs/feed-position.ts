import * as z from 'zod';
import type { Catalog, ChangeFeed } from '@/server/platform/db/generated/client';
import { fromJson } from '@/server/platform/db/storable';

const positionSchema = z.object({
  /** The catalog's address at the time. A cursor means nothing to another DataHub. */
  url: z.string(),
  /** Where its API was found, which saves a scan from looking again. */
  base: z.string(),
  versioned: z.string(),
  timeseries: z.string(),
  /** Until when every change lies before these cursors, in milliseconds since 1970. */
  at: z.number(),
});

/** A place in a DataHub's change feed: a cursor for each topic. */
export type FeedPosition = z.output<typeof positionSchema>;

export type FeedRow = Omit<ChangeFeed, 'changedUrns'>;

/** The last good scan holds every change before it. Null if no scan is known to. */
export function savedPosition(
  { url }: Pick<Catalog, 'url'>,
  feed: Pick<ChangeFeed, 'position'> | null,
): FeedPosition | null {
  const position = feed?.position ? fromJson(positionSchema, feed.position) : null;
  return position?.url === url ? position : null;
}
