import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Place } from '@/engine/catalog/place';
import { platformName } from '@/engine/catalog/platforms';
import type { Location } from '@/engine/change/review';
import { unique } from '@/engine/util/collections';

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

/** "models/orders.sql:12". */
export function describeLocation({ file, line }: Location): string {
  return line === undefined ? file : `${file}:${line}`;
}
