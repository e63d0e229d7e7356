import { type CatalogDelta, tablesNamedBy } from '@/engine/catalog/catalog-delta';
import { inDependencyOrder } from '@/engine/catalog/graph/upstream-first';
import { walk } from '@/engine/catalog/graph/walk';
import { MAX_PATH_LENGTH } from '@/engine/catalog/long-paths';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Vertex } from '@/engine/catalog/types';
import type { Reach } from '@/engine/findings/carry';

/** For each reach, whether an asset has no change within it. */
export type Unreached = Record<Reach, (asset: Asset) => boolean>;

/** `stillClassed` are the assets with no change upstream, not even of a class. */
export function unreachedBy(delta: CatalogDelta, stillClassed: ReadonlySet<Asset>): Unreached {
  const { before, after } = delta;
  const reordered = walk(
    [...stillClassed].filter((asset) => !keepsOrderOfEdges(delta, asset)),
    after.readersOf,
  );
  const isClear = (asset: Asset): boolean => stillClassed.has(asset) && !reordered.has(asset);
  // A reader that is gone is no change of its own, and shows only here.
  const isReadAlike = (asset: Asset): boolean =>
    delta.isSame(after.readersOf(asset), before.readersOf(delta.formerOf(asset) as Asset));
  const aboveChanges = walk(
    after.assets.filter((asset) => !isClear(asset) || !isReadAlike(asset)),
    (asset) => [...after.sourcesOf(asset), ...tablesNamedBy(after, asset)],
  );
  return {
    own: (asset) => delta.formerOf(asset) !== undefined,
    upstream: isClear,
    downstream: (asset) => !aboveChanges.has(asset),
  };
}

/** Among paths of one length, a proof takes the first. Edges into a changed asset are that asset's change. */
function keepsOrderOfEdges(delta: CatalogDelta, asset: Asset): boolean {
  const { before, after } = delta;
  const formerOf = (to: Vertex): Vertex | undefined =>
    isColumn(to) ? delta.formerColumnOf(to) : delta.formerOf(to);
  return asset.columns.every((column) => {
    const edges = after.edgesOutOf(column);
    if (edges.length < 2) return true;
    const formerEdges = before.edgesOutOf(delta.formerColumnOf(column) as Column);
    let next = 0;
    return edges.every(({ to }) => {
      if (!delta.isUnchanged(assetOf(to))) return true;
      const former = formerOf(to);
      while (next < formerEdges.length && formerEdges[next]?.to !== former) next++;
      return next++ < formerEdges.length;
    });
  });
}

/** Down a very long chain, walks reuse each other's steps, so that one's result may depend on which ran before it. */
export function isVeryDeep(catalog: Catalog): boolean {
  const depths = new Int32Array(catalog.assets.length);
  return inDependencyOrder(catalog).some((asset) => {
    const above = catalog.sourcesOf(asset).reduce((most, { id }) => Math.max(most, depths[id] ?? 0), 0);
    depths[asset.id] = above + 1;
    return above >= MAX_PATH_LENGTH;
  });
}
