import { unique } from '@/engine/base/collections';
import type { AssetSummary } from './asset-summary';
import type { Place } from './place';
import { platformName } from './platforms';

/** "Postgres customers.email". */
export function placeName(
  place: Place,
  assets: ReadonlyMap<string, Pick<AssetSummary, 'name' | 'platform' | 'qualifier'>>,
): string {
  const asset = assets.get(place.asset);
  const platform = asset && platformName(asset.platform);
  // A dark platform's card is named after the platform.
  const name = asset ? unique([platform, asset.name]).join(' ') : place.asset;
  return `${name}${place.column === null ? '' : `.${place.column}`}${asset?.qualifier ? ` (${asset.qualifier})` : ''}`;
}

export function indexByUrn<Item extends { urn: string }>(items: readonly Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.urn, item]));
}
