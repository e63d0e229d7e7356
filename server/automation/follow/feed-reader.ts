import type { FeedPosition } from '@/server/core/catalogs/feed-position';
import type { ChangeFeed, FeedPage } from '@/server/sources/datahub/feed/change-feed';
import type { Topic } from '@/server/sources/datahub/feed/events';
import type { FeedTiming } from './feed-timing';
import { PendingChanges } from './pending-changes';

const WAIT_SECONDS: Record<Topic, number> = { versioned: 2, timeseries: 1 };
const TIMESERIES_PAGES_PER_TURN = 10;

/** Reads on from a position. It polls one topic at a time, so it never takes two of DataHub's five consumers. */
export class FeedReader {
  readonly pending: PendingChanges;
  private readonly checkedAt: Record<Topic, number> = { versioned: 0, timeseries: 0 };
  private timeseriesReadAt = 0;

  constructor(
    private readonly feed: ChangeFeed,
    public position: FeedPosition,
    private readonly timing: FeedTiming,
  ) {
    this.pending = new PendingChanges(timing);
  }

  /** Reading on from here misses nothing that has yet to be taken from `pending`. */
  get safePosition(): FeedPosition {
    return this.pending.from ?? this.position;
  }

  /** Returns whether it has reached the end of the feed. */
  async read(): Promise<boolean> {
    if (Date.now() - this.timeseriesReadAt >= this.timing.timeseriesEvery) await this.readTimeseries();
    if ((await this.readPage('versioned')).hasMore) return false;
    this.position = { ...this.position, at: Date.now() };
    return true;
  }

  /** A backlog of these takes turns with the changes that somebody is waiting for. */
  private async readTimeseries(): Promise<void> {
    for (let page = 0; page < TIMESERIES_PAGES_PER_TURN; page++) {
      if ((await this.readPage('timeseries')).hasMore) continue;
      this.timeseriesReadAt = Date.now();
      return;
    }
  }

  private async readPage(topic: Topic): Promise<FeedPage> {
    const from = this.position;
    let page = await this.feed.read(topic, from[topic], WAIT_SECONDS[topic]);
    if (page.count === 0 && Date.now() - this.checkedAt[topic] >= this.timing.checkEvery) {
      page = (await this.feed.readIfBehind(topic, from[topic])) ?? page;
      this.checkedAt[topic] = Date.now();
    }
    this.pending.add(page.events, from, Date.now());
    this.position = { ...from, [topic]: page.cursor };
    return page;
  }
}
