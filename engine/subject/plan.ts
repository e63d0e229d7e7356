import { compareText, groupBy, unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { type AssetSummary, createSummarizer } from '@/engine/catalog/asset-summary';
import type { PathPlace } from '@/engine/catalog/long-paths';
import { type Place, placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { createCautioner, describeSharing, gapsOf, type SubjectGap } from './cautions';
import { bridgesOf, createConditionFinder } from './conditions';
import { subjectContextOf } from './context';
import { describeMatch } from './describe-match';
import { findLeftovers, type Leftover, type Obstacle } from './leftovers';
import type { Condition } from './matches';
import { inDeletionOrder } from './order';
import { findRoutes, whoIs } from './routes';
import { findSharing, referrersOf } from './shared-rows';
import { guardSharedStart } from './shared-start';
import { sqlTableOf } from './sql-table';
import { canStartFrom, doubtsAbout, explainRefusal } from './start';
import { deleteStatement, selectStatement } from './statements';
import { acceptsDelete, STORAGES, type Storage, storageOf } from './storage';
import { createTrailLister } from './trails';

export interface ReachedTable {
  asset: string;
  /** The column that finds their rows, then the other personal ones. */
  columns: string[];
  /** From the start to that column. A very long one has only its two ends. */
  via: PathPlace[];
  how: string;
  storage: Storage;
  /** The connection to run its statements on. */
  database: string;
  /** What stands for the person's value in its statements. */
  parameter: string;
  select: string;
  /** Null for a view, which holds no rows. */
  delete: string | null;
  cautions: string[];
}

export interface UnreachableAsset {
  asset: string;
  columns: string[];
  reason: string;
  obstacle: Obstacle;
  storage: Storage;
  /** Whether to offer to declare a key of it in the policy. */
  takesKey: boolean;
  /** The key that the first of `columns` is named like. */
  likelyKey: Place | null;
}

/** The JSON of `lineament subject`. Fields may be added, never renamed or removed. */
export interface SubjectPlan {
  start: Place;
  /** The keys by which their rows are found: their own, and those of their records. */
  keys: Place[];
  /** In the order in which to delete. */
  tables: ReachedTable[];
  unreachable: UnreachableAsset[];
  cautions: string[];
  notChecked: SubjectGap[];
  assets: AssetSummary[];
}

/** Where the data is of whoever has one value in this column, and the statements that find and delete it. */
export function planSubject(catalog: Catalog, policy: Policy, start: Column): SubjectPlan {
  const context = subjectContextOf(catalog, policy);
  if (!canStartFrom(context, start)) throw new LineamentError('bad-input', explainRefusal(context, start));
  const who = whoIs(context, start);
  const routes = findRoutes(context, start, who);
  const owners = routes.flatMap(({ verdicts }) => [...verdicts.values()].flatMap(({ owner }) => owner ?? []));
  const owned = groupBy(
    owners.filter(({ asset }) => asset.presence !== 'removed'),
    ({ asset }) => asset,
  );

  const conditionOf = createConditionFinder(context, routes);
  const sharing = findSharing(context, routes, conditionOf);
  const conditions: Condition[] = [];
  const leftovers: Leftover[] = [];
  for (const [asset, columns] of owned) {
    const condition = conditionOf(asset);
    const leave = (obstacle: Obstacle, why: string): void => {
      const reason = `Their rows are found by ${columns[0]?.name}. ${why}`;
      leftovers.push({ asset, columns: columns.slice(0, 1), obstacle, reason });
    };
    if (typeof condition === 'string') {
      leave('no-statement', condition);
      continue;
    }
    const read = [asset, ...bridgesOf(condition)];
    const unguarded = read.map((table) => sharing.get(table)).find((found) => typeof found === 'string');
    const referrers = referrersOf(sharing, asset).map(({ value }) => value.column);
    if (unguarded) leave('shared', unguarded);
    else {
      conditions.push(condition);
      if (referrers.length > 0) leave('shared', describeSharing(referrers));
    }
  }
  const stuck = new Set(leftovers.map(({ asset }) => asset));
  for (const leftover of findLeftovers(context, routes, who, new Set(owned.keys())))
    if (!stuck.has(leftover.asset)) leftovers.push(leftover);

  const ordered = inDeletionOrder(context, conditions);
  const cautionsOf = createCautioner(context, routes, who, ordered, sharing);
  const sharedStart = guardSharedStart(context, routes, ordered);
  const namesOf = (asset: Asset, first: readonly Column[]): string[] =>
    unique([...first, ...(context.personal.get(asset) ?? []).map(({ column }) => column)]).map(
      ({ name }) => name,
    );
  const trailOf = createTrailLister(context.derivations);
  const tables = ordered.map((condition): ReachedTable => {
    const { table, match } = condition;
    const storage = storageOf(catalog, table.asset);
    return {
      asset: table.asset.urn,
      columns: namesOf(table.asset, [match.column.column]),
      via: trailOf(match),
      how: describeMatch(context, match),
      storage,
      database: table.database,
      parameter: table.dialect.writing.parameter,
      select: selectStatement(condition),
      delete: acceptsDelete(storage)
        ? deleteStatement(condition, sharing, sharedStart.headcounts.get(table.database))
        : null,
      cautions: acceptsDelete(storage) ? cautionsOf(condition) : [],
    };
  });
  const unreachable = leftovers
    .sort((a, b) => compareText(a.asset.urn, b.asset.urn))
    .map(({ asset, columns, reason, obstacle, likelyKey }) => ({
      ...{ asset: asset.urn, reason, obstacle, storage: storageOf(catalog, asset) },
      takesKey: !owned.has(asset) && takesKey(catalog, asset),
      likelyKey: likelyKey ? placeOf(likelyKey) : null,
      columns:
        obstacle === 'shared' && owned.has(asset) ? columns.map(({ name }) => name) : namesOf(asset, columns),
    }));
  const notChecked = gapsOf(context, who, new Set([...owned.keys(), ...leftovers.map(({ asset }) => asset)]));
  const keys = unique(routes.map(({ key }) => key.origin)).map(placeOf);
  const urns = [
    ...keys.map(({ asset }) => asset),
    ...tables.flatMap(({ via }) => via.map(({ asset }) => asset)),
    ...[...tables, ...unreachable].map(({ asset }) => asset),
    ...notChecked.flatMap(({ assets }) => assets),
  ];
  return {
    ...{
      start: placeOf(start),
      keys,
      tables,
      unreachable,
      cautions: [
        ...routes.slice(0, 1).flatMap((route) => doubtsAbout(context, route)),
        ...sharedStart.cautions,
      ],
      notChecked,
    },
    assets: unique(urns)
      .flatMap((urn) => catalog.byUrn.get(urn) ?? [])
      .map(createSummarizer(catalog)),
  };
}

/** What follows its sources needs none, since a key of the source reaches both. */
function takesKey(catalog: Catalog, asset: Asset): boolean {
  return (
    asset.hasSchema && !STORAGES[storageOf(catalog, asset)].isCleared && typeof sqlTableOf(asset) === 'object'
  );
}
