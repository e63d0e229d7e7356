import type { Catalog } from '@/server/platform/db/generated/client';
import { type FeedRow, savedPosition } from './feed-position';

/** A change takes this long to become a finding when all is well. */
const LIVE_MS = 15_000;
/** A follower reports several times within this. */
const SILENT_MS = 90_000;

const NO_FOLLOWER = 'No process of Lineament is reading the change feed.';

/** Whether a DataHub's findings keep up with it. */
export type FeedView =
  | { state: 'off' | 'starting' | 'live' }
  | { state: 'unavailable'; problem: string }
  | { state: 'behind'; seconds: number; waiting: number }
  | { state: 'interrupted'; seconds: number | null; problem: string };

export function feedViewOf(
  catalog: Pick<Catalog, 'kind' | 'url'>,
  feed: FeedRow | null,
  now = Date.now(),
): FeedView | null {
  if (catalog.kind !== 'datahub') return null;
  if (!feed) return { state: 'starting' };
  const { isOn, problem, retryAt, heardAt, behindSince, waiting } = feed;
  if (!isOn) return { state: 'off' };
  if (problem && retryAt) return { state: 'unavailable', problem };
  const position = savedPosition(catalog, feed);
  if (!position) return problem ? { state: 'interrupted', seconds: null, problem } : { state: 'starting' };

  const isSilent = now - heardAt.getTime() > SILENT_MS;
  const lag = now - (behindSince?.getTime() ?? (isSilent || problem ? position.at : now));
  const seconds = Math.round(lag / 1000);
  if (isSilent) return { state: 'interrupted', seconds, problem: NO_FOLLOWER };
  if (problem) return { state: 'interrupted', seconds, problem };
  return lag > LIVE_MS ? { state: 'behind', seconds, waiting } : { state: 'live' };
}
