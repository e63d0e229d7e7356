import type { Asset, Catalog } from '@/engine/catalog/types';
import { isConsumer } from './reach';
import { pathTo, walk } from './walk';

/** For each chart, dashboard or model that is the first on its way down from an asset, the path to it. Nearest first. */
export function pathsToConsumers(catalog: Catalog, start: Asset, most: number): Asset[][] {
  const found = new Set<Asset>();
  const trail = walk([start], (asset) => {
    if (found.size >= most) return [];
    if (asset === start || !isConsumer(asset)) return liveReadersOf(catalog, asset);
    found.add(asset);
    return [];
  });
  return [...found].map((consumer) => pathTo(trail, consumer));
}

export function liveReadersOf(catalog: Catalog, asset: Asset): Asset[] {
  return catalog.readersOf(asset).filter(({ presence }) => presence === 'live');
}
