const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** In milliseconds. docs/following.md states these to users. */
export const FEED_TIMING = {
  /** Between two polls, so that other readers get a turn at DataHub's consumers. */
  rest: 250,
  timeseriesEvery: 15 * SECOND,
  /** Whether the cursor has expired, and whether the clock calls for a scan. */
  checkEvery: MINUTE,
  /** The silence after which a few changes are scanned: one empty poll. */
  quiet: 2 * SECOND,
  /** Many changes wait for a silence as long as they have taken to arrive, within these bounds. */
  bulkQuiet: { least: 10 * SECOND, most: 30 * SECOND },
  /** For an ingestion that has announced its start and not its end. */
  runningQuiet: 2 * MINUTE,
  /** A table that is deleted and ingested again is then compared with what it was. */
  hardDeleteQuiet: 2 * MINUTE,
  /** DataHub serves timeseries from an index, which trails the feed. */
  reportQuiet: 30 * SECOND,
  /** For changes that never stop. Without a run's id they may have nothing to do with each other. */
  longestHold: { ofRun: 10 * MINUTE, ofOthers: 2 * MINUTE },
  /** How long a new entity may take to be listed by the search index. */
  indexLag: 10 * MINUTE,
  /** Freshness depends on the clock, so a silent catalog is judged again too. */
  clockEvery: 15 * MINUTE,
  /** For what no event announces, such as a month's usage growing old. */
  wholeEvery: 24 * HOUR,
  /** So that a feed which keeps losing events does not keep DataHub busy with whole scans. */
  betweenGaps: 5 * MINUTE,
  /** These waits double with each failure. */
  pollRetry: { least: SECOND, most: 30 * SECOND },
  scanRetry: { least: 30 * SECOND, most: 30 * MINUTE },
  /** Somebody may have granted the privilege meanwhile. */
  unavailableRetry: 5 * MINUTE,
};

export type FeedTiming = typeof FEED_TIMING;

export function backOff({ least, most }: FeedTiming['pollRetry'], failures: number): number {
  return Math.min(most, least * 2 ** (failures - 1));
}
