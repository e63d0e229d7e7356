import { setTimeout as sleep } from 'node:timers/promises';
import { LineamentError } from '@/engine/base/errors';
import type { Services } from '@/server/core/caller';
import { type FeedPosition, type FeedRow, savedPosition } from '@/server/core/catalogs/feed-position';
import { isBeingScanned } from '@/server/core/scans/scan-state';
import { type Catalog, Prisma } from '@/server/platform/db/generated/client';
import { FeedGap } from '@/server/sources/datahub/feed/change-feed';
import { FeedReader } from './feed-reader';
import { type OpenFeed, openFeed, problemOf } from './feed-record';
import { backOff, type FeedTiming } from './feed-timing';
import { type Needs, type Plan, queueLiveScan } from './queue-live-scan';

/** A failure or two, as when DataHub's consumers are busy, is not worth showing. */
const UNSHOWN_FAILURES = 2;
const REPORT_MS = 20_000;
/** How many rests pass between two looks at a catalog that waits for a whole scan. */
const RESTS_WHILE_WAITING = 8;

/**
 * Follows one catalog, for as long as this process has its lease and its connection stays the same.
 * All that it holds in memory can be read again from the saved position, so it may end at any moment.
 */
export class Follower {
  private connection: OpenFeed | null = null;
  private reader: FeedReader | null = null;
  private scan: { id: number; from: FeedPosition | undefined } | null = null;
  private readWholeAt: number | undefined;
  private nextWholeAt = 0;
  private nextCheckAt = 0;

  constructor(
    private readonly services: Services,
    private readonly catalog: Catalog,
    private readonly timing: FeedTiming,
    private readonly signal: AbortSignal,
  ) {}

  async run(): Promise<void> {
    let failures = 0;
    for (let feed = await this.currentFeed(); feed; feed = await this.currentFeed()) {
      let pause = 0;
      try {
        pause = await this.step(feed);
        failures = 0;
      } catch (error) {
        if (error instanceof FeedGap) await this.startOver(error);
        else if (error instanceof LineamentError) pause = await this.noteFailure(error, ++failures);
        else throw error;
      }
      await sleep(pause, undefined, { signal: this.signal });
    }
  }

  /** Null once it is no longer this follower's to read. */
  private currentFeed(): Promise<FeedRow | null> {
    return this.services.db.changeFeed.findFirst({
      where: { ...this.mine(), isOn: true, retryAt: null },
      omit: { changedUrns: true },
    });
  }

  /** Returns how long to pause. */
  private async step(feed: FeedRow): Promise<number> {
    const saved = savedPosition(this.catalog, feed);
    if (!saved) {
      await this.requestPosition();
      return this.timing.rest * RESTS_WHILE_WAITING;
    }
    await this.noticeEndOfScan();
    this.reader ??= new FeedReader((await this.connect()).feed, saved, this.timing);
    const { reader } = this;
    if (this.readWholeAt !== feed.readWholeAt?.getTime())
      reader.pending.repeatNewEntities(reader.position, Date.now());
    this.readWholeAt = feed.readWholeAt?.getTime();

    const isAtEnd = await reader.read();
    if (isAtEnd && !this.scan) await this.scanIfDue(reader);
    await this.report(feed, reader, isAtEnd);
    return isAtEnd ? this.timing.rest : 0;
  }

  private async connect(): Promise<OpenFeed> {
    this.connection ??= await openFeed(this.services, this.catalog, this.signal);
    return this.connection;
  }

  /** The whole scan takes the position itself, just before it reads. */
  private async requestPosition(): Promise<void> {
    const { services, catalog, timing } = this;
    if (Date.now() < this.nextWholeAt || (await isBeingScanned(services.db, catalog.id))) return;
    // Without a feed that answers, the scan would be for nothing.
    await (await this.connect()).end();
    const id = await queueLiveScan(services, catalog, timing, () => ({ urns: null, position: null }));
    if (id !== null) this.nextWholeAt = Date.now() + timing.betweenGaps;
  }

  private async noticeEndOfScan(): Promise<void> {
    if (!this.scan) return;
    const scan = await this.services.db.scan.findUnique({
      where: { id: this.scan.id },
      select: { status: true },
    });
    if (scan?.status === 'queued' || scan?.status === 'running') return;
    // The saved position has not moved, so what that scan was to read comes again.
    if (scan?.status !== 'succeeded') this.reader = null;
    this.scan = null;
  }

  private async scanIfDue(reader: FeedReader): Promise<void> {
    if (!reader.pending.hasSettled(Date.now()) && Date.now() < this.nextCheckAt) return;
    this.nextCheckAt = Date.now() + this.timing.checkEvery;
    let from: FeedPosition | undefined;
    const plan = (needs: Needs): Plan | null => {
      const batch = reader.pending.take(Date.now());
      from = batch?.from;
      const position = reader.safePosition;
      const isCalm = reader.pending.awaited.count === 0;
      if (isCalm && (needs.isWholeDue || needs.lacksOurWrites)) return { urns: null, position };
      if (batch) return { urns: needs.lacksOurWrites ? null : batch.urns, position };
      return isCalm && needs.isClockDue ? { urns: [], position } : null;
    };
    // If the scan cannot be queued, what was taken for it must be read again.
    this.reader = null;
    const id = await queueLiveScan(this.services, this.catalog, this.timing, plan);
    this.reader = reader;
    if (id !== null) this.scan = { id, from };
  }

  private async report(feed: FeedRow, reader: FeedReader, isAtEnd: boolean): Promise<void> {
    const { from, count: waiting } = reader.pending.awaited;
    const lags = [this.scan?.from, from, isAtEnd ? undefined : reader.position];
    const since = Math.min(...lags.map((position) => position?.at ?? Infinity));
    const behindSince = since === Infinity ? null : new Date(since);
    const isSame = feed.behindSince?.getTime() === behindSince?.getTime() && feed.waiting === waiting;
    if (isSame && !feed.problem && Date.now() - feed.heardAt.getTime() < REPORT_MS) return;
    await this.save({
      ...{ behindSince, waiting, problem: null },
      // Past events that no scan needs, or else the cursor of a calm catalog would expire.
      ...(!this.scan && { position: reader.safePosition }),
    });
  }

  private async startOver({ message }: FeedGap): Promise<void> {
    this.services.log.info({ catalogId: this.catalog.id, cause: message }, 'Changes were missed');
    this.reader = this.scan = null;
    await this.save({ position: Prisma.DbNull, scanId: null, behindSince: null, waiting: 0, problem: null });
  }

  /** Returns how long to pause. */
  private async noteFailure(error: LineamentError, failures: number): Promise<number> {
    const data = problemOf(error);
    if (data.retryAt || failures > UNSHOWN_FAILURES) await this.save(data);
    // DataHub may have been down when its API was looked for.
    if (!this.reader) this.connection = null;
    return backOff(this.timing.pollRetry, failures);
  }

  private async save(data: Prisma.ChangeFeedUpdateManyMutationInput): Promise<void> {
    await this.services.db.changeFeed.updateMany({
      where: this.mine(),
      data: { ...data, heardAt: new Date() },
    });
  }

  private mine(): Prisma.ChangeFeedWhereInput {
    const { id, url, sealedToken } = this.catalog;
    return { catalogId: id, catalog: { url, sealedToken, followerId: this.services.processId } };
  }
}
