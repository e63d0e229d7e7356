import { groupBy, NONE } from '@/engine/base/collections';
import { type Adjacency, indexLinks } from './adjacency';
import { inDependencyOrder } from './graph/upstream-first';
import { assetOf } from './place';
import type { Asset, Catalog, Column, Edge, Vertex } from './types';

/** These move with every load and query. Nothing that reads them may be carried from one scan to the next. */
const ACTIVITY: (keyof Asset)[] = ['lastChange', 'usage', 'queries', 'profiles'];
const IGNORED_IN_ASSETS = new Set<string>(['id', 'columns', ...ACTIVITY]);
const IGNORED_IN_COLUMNS = new Set(['id', 'asset']);

type Fields = Record<string, unknown>;

/**
 * What two builds of a catalog have in common, so that what was worked out for one need not be for the next.
 * What the later build has kept is the same object in both. The rest is compared field by field, so it needs no
 * word of what was edited.
 */
export class CatalogDelta {
  /** By id, for the assets whose own facts and columns are as they were. */
  private readonly formerAssets: (Asset | undefined)[];
  private readonly presentAssets: (Asset | undefined)[];
  /** These two leave out the columns that were kept. */
  private readonly formerColumns: (Column | undefined)[];
  private readonly presentColumns: (Column | undefined)[];
  private readonly unchanged: boolean[];

  constructor(
    readonly before: Catalog,
    readonly after: Catalog,
  ) {
    this.formerAssets = after.assets.map(() => undefined);
    this.presentAssets = before.assets.map(() => undefined);
    this.formerColumns = new Array(after.columns.length);
    this.presentColumns = new Array(before.columns.length);
    for (const asset of after.assets) this.pair(asset, before.byUrn.get(asset.urn));

    const [spots, formerSpots] = [after, before].map(({ unparsed }) =>
      groupBy(unparsed, ({ asset }) => asset),
    );
    const [edgesInto, formerEdgesInto] = [indexByTarget(after), indexByTarget(before)];
    this.unchanged = after.assets.map((asset) => {
      const former = this.formerOf(asset);
      return (
        former !== undefined &&
        this.isSame(after.sourcesOf(asset), before.sourcesOf(former)) &&
        this.isSame(basesOf(after, asset), basesOf(before, former)) &&
        this.isSame(edgesInto(asset), formerEdgesInto(former)) &&
        this.isSame(spots?.get(asset), formerSpots?.get(former))
      );
    });
  }

  /** What an asset was before, if its own facts and all its columns are the same. */
  formerOf({ id }: Asset): Asset | undefined {
    return this.formerAssets[id];
  }

  formerColumnOf(column: Column): Column | undefined {
    return this.before.columns[column.id] === column ? column : this.formerColumns[column.id];
  }

  /** The other way round. */
  presentOf({ id }: Asset): Asset | undefined {
    return this.presentAssets[id];
  }

  presentColumnOf(column: Column): Column | undefined {
    return this.after.columns[column.id] === column ? column : this.presentColumns[column.id];
  }

  /** Whether it has a former self, and also the same SQL, and the same lineage from sources that have theirs. */
  isUnchanged({ id }: Asset): boolean {
    return this.unchanged[id] === true;
  }

  /**
   * The assets that no change reaches: each is unchanged, and so is everything upstream of it. None lies on or
   * below a cycle. `isAffected` adds the changes that only the caller knows of.
   */
  outOfReach(isAffected: (asset: Asset, former: Asset) => boolean): Set<Asset> {
    const { after } = this;
    const clear = new Set<Asset>();
    // Every edge between columns also makes a dependency between their assets, directly or through its job.
    for (const asset of inDependencyOrder(after)) {
      const isClear = (source: Asset): boolean => source === asset || clear.has(source);
      const former = this.isUnchanged(asset) && this.formerOf(asset);
      if (
        former &&
        after.sourcesOf(asset).every(isClear) &&
        tablesNamedBy(after, asset).every(isClear) &&
        !isAffected(asset, former)
      )
        clear.add(asset);
    }
    return clear;
  }

  /**
   * Whether a value is what it was, where an asset or a column is its former self. Any other object that is not
   * plain data must be the very same one.
   */
  isSame(now: unknown, then: unknown): boolean {
    if (now === then) return true;
    if (typeof now !== 'object' || typeof then !== 'object' || now === null || then === null) return false;
    if (Array.isArray(now))
      return (
        Array.isArray(then) &&
        now.length === then.length &&
        now.every((item, at) => this.isSame(item, then[at]))
      );
    const { id } = now as Vertex;
    if (typeof id === 'number' && this.after.columns[id] === now) return this.formerColumns[id] === then;
    if (typeof id === 'number' && this.after.assets[id] === now) return this.formerAssets[id] === then;
    return isPlain(now) && isPlain(then) && this.hasSameFields(now, then);
  }

  /** In the same order, since that shows in JSON. */
  private hasSameFields(now: object, then: object, ignored?: ReadonlySet<string>): boolean {
    const keys = Object.keys(then);
    let at = 0;
    for (const key in now) {
      if (key !== keys[at++]) return false;
      const value = (now as Fields)[key];
      const former = (then as Fields)[key];
      if (value !== former && !ignored?.has(key) && !this.isSame(value, former)) return false;
    }
    return at === keys.length;
  }

  private pair(asset: Asset, former: Asset | undefined): void {
    if (!former || (asset !== former && !this.isAlike(asset, former))) return;
    this.formerAssets[asset.id] = former;
    this.presentAssets[former.id] = asset;
    if (asset === former) return;
    asset.columns.forEach((column, at) => {
      const formerColumn = former.columns[at] as Column;
      this.formerColumns[column.id] = formerColumn;
      this.presentColumns[formerColumn.id] = column;
    });
  }

  private isAlike(asset: Asset, former: Asset): boolean {
    return (
      former.columns.length === asset.columns.length &&
      this.hasSameFields(asset, former, IGNORED_IN_ASSETS) &&
      asset.columns.every((column, at) =>
        this.hasSameFields(column, former.columns[at] as Column, IGNORED_IN_COLUMNS),
      )
    );
  }
}

function indexByTarget({ edges, assets }: Catalog): Adjacency<Asset, Edge> {
  return indexLinks(edges, assets.length, ({ to }) => assetOf(to).id);
}

function basesOf({ sqlFacts }: Catalog, asset: Asset): unknown {
  return sqlFacts.get(asset)?.map(({ basis }) => basis);
}

/** All that an asset's SQL names, whether or not a column comes from it. */
export function tablesNamedBy({ sqlFacts }: Catalog, asset: Asset): readonly Asset[] {
  return sqlFacts.get(asset)?.flatMap(({ basis }) => basis.tables) ?? NONE;
}

function isPlain(value: object): boolean {
  return Object.getPrototypeOf(value) === Object.prototype;
}
