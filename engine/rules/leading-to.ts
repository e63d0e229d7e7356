import { memoizeWeakly, NONE } from '@/engine/base/collections';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';

/**
 * By each asset's id, the assets that `Flow` or an unseen filter can move data to it from.
 * A new kind of move must be listed here too.
 */
const feedersOf = memoizeWeakly((catalog: Catalog): number[][] => {
  const feeders = catalog.assets.map((asset) => new Set(catalog.sourcesOf(asset)));
  const add = (from: Asset, to: Asset): unknown => feeders[to.id]?.add(from);
  for (const { from, to } of catalog.edges) add(from.asset, assetOf(to));
  for (const { from, to } of catalog.dangling) add(from.asset, to.asset);
  for (const { column, asset } of catalog.unparsed) if (column) add(column.asset, asset);
  return feeders.map((assets) => Array.from(assets, ({ id }) => id));
});

/** Whether data in an asset has any way to one of these, or is there already. */
export function leadingTo(catalog: Catalog, ends: readonly Asset[]): (asset: Asset) => boolean {
  const feeders = feedersOf(catalog);
  const leads = new Uint8Array(catalog.assets.length);
  const queue = ends.map(({ id }) => id);
  for (const id of queue) {
    if (leads[id]) continue;
    leads[id] = 1;
    for (const feeder of feeders[id] ?? NONE) if (!leads[feeder]) queue.push(feeder);
  }
  return ({ id }) => leads[id] === 1;
}
