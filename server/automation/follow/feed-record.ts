import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller, Services } from '@/server/core/caller';
import { connectionOf } from '@/server/core/catalogs/connection';
import { type FeedPosition, savedPosition } from '@/server/core/catalogs/feed-position';
import { feedViewOf } from '@/server/core/catalogs/feed-view';
import type { Transaction } from '@/server/platform/db/database';
import { type Catalog, Prisma, type Scan } from '@/server/platform/db/generated/client';
import { fromJson, storable } from '@/server/platform/db/storable';
import { DataHubClient } from '@/server/sources/datahub/client';
import { ChangeFeed } from '@/server/sources/datahub/feed/change-feed';
import { entitiesWritten } from '@/server/writeback/reconcile';
import { FEED_TIMING } from './feed-timing';

/** The follower tries again itself, and a scan should not wait long for a feed that is down. */
const FEED_RETRY = { attempts: 1, timeoutMs: 30_000 };

export interface OpenFeed {
  feed: ChangeFeed;
  end(): Promise<FeedPosition>;
}

export async function openFeed(
  { secrets }: Services,
  catalog: Catalog,
  signal: AbortSignal,
): Promise<OpenFeed> {
  const connection = connectionOf(catalog, secrets);
  const client = await DataHubClient.connect({ ...connection, retry: FEED_RETRY, signal });
  const feed = new ChangeFeed(client);
  return {
    feed,
    end: async () => ({
      ...{ url: connection.url, base: client.base, at: Date.now() },
      versioned: await feed.end('versioned'),
      timeseries: await feed.end('timeseries'),
    }),
  };
}

/** `retryAt` is set where asking again soon would not help. */
export function problemOf(error: LineamentError): { problem: string; retryAt: Date | null } {
  const isUnavailable = error.code === 'missing-privilege' || error.code === 'not-found';
  return {
    problem: storable(error.message),
    retryAt: isUnavailable ? new Date(Date.now() + FEED_TIMING.unavailableRetry) : null,
  };
}

/**
 * Before a scan reads its DataHub. Returns what alone it need read, or null for everything.
 * A whole scan takes a position if there is none, so that following can go on from there.
 */
export async function prepareFeed(
  services: Services,
  { id, catalogId, catalog, isFollowUp }: Scan & { catalog: Catalog },
  signal: AbortSignal,
): Promise<{ changedUrns: string[]; base: string } | null> {
  const { db } = services;
  await db.changeFeed.createMany({ data: { catalogId }, skipDuplicates: true });
  const feed = await db.changeFeed.findUniqueOrThrow({ where: { catalogId } });
  const saved = savedPosition(catalog, feed);
  if (saved && feed.scanId === id && feed.changedUrns)
    return { changedUrns: fromJson(z.array(z.string()), feed.changedUrns), base: saved.base };
  // Our own writes need not wait to come back, and the feed brings everybody else's.
  if (saved && isFollowUp && feedViewOf(catalog, feed)?.state === 'live')
    return { changedUrns: await entitiesWritten(db, catalogId), base: saved.base };
  if (saved || !feed.isOn) return null;

  const data = await openFeed(services, catalog, signal)
    .then(({ end }) => end())
    .then(
      (nextPosition) => ({
        scanId: id,
        nextPosition,
        changedUrns: Prisma.DbNull,
        problem: null,
        retryAt: null,
      }),
      (error: unknown) => {
        if (error instanceof LineamentError) return problemOf(error);
        throw error;
      },
    );
  await db.changeFeed.updateMany({ where: { catalogId }, data });
  return null;
}

/** Takes the transaction that saves the scan, so that the position moves on exactly when the findings do. */
export async function advanceFeed(tx: Transaction, { id, catalogId }: Scan, isWhole: boolean): Promise<void> {
  if (isWhole) await tx.changeFeed.updateMany({ where: { catalogId }, data: { readWholeAt: new Date() } });
  await tx.$executeRaw`
    UPDATE "ChangeFeed" SET position = "nextPosition", "heardAt" = ${new Date()}, "changedUrns" = NULL
    WHERE "catalogId" = ${catalogId} AND "scanId" = ${id}`;
}

/** Switching it on also has a feed that was unavailable tried again at once. */
export function setFollowing(
  caller: Caller,
  { catalogId, isOn }: { catalogId: string; isOn: boolean },
): Promise<void> {
  return changeCatalog(caller, catalogId, async (tx, catalog) => {
    if (catalog.kind !== 'datahub')
      throw new LineamentError('bad-input', 'Only a DataHub has a change feed.');
    const feed = await tx.changeFeed.findUnique({ where: { catalogId } });
    const position = savedPosition(catalog, feed);
    const data = {
      ...{ isOn, problem: null, retryAt: null, heardAt: new Date() },
      behindSince: position && new Date(position.at),
    };
    await tx.changeFeed.upsert({ where: { catalogId }, create: { catalogId, ...data }, update: data });
    if (isOn === (feed?.isOn ?? true)) return null;
    return { action: 'automation', summary: `${isOn ? 'Started' : 'Stopped'} following DataHub's changes` };
  });
}
