import { compareText, unique } from '@/engine/base/collections';
import { lastSeparatorIn } from '@/engine/catalog/aspects/urn';
import type { Asset } from '@/engine/catalog/types';
import { PLACE_KEYS, type PlaceKey } from '@/engine/policy/places';
import { placesOf, VALUES_OF } from '@/engine/privacy/places';
import type { ViewContext } from './view-context';

const MAX_CHOICES = 200;

/** A value that the catalog has, and how many assets or columns have it. */
export interface Choice {
  value: string;
  count: number;
}

export type PlaceChoices = Record<PlaceKey, Choice[]>;

/** What a menu of places offers, most used first. */
export function placeChoices({ catalog, policy }: ViewContext): PlaceChoices {
  const places = placesOf(catalog, policy);
  const valuesOf: Record<PlaceKey, (asset: Asset) => readonly string[]> = {
    ...VALUES_OF,
    name: schemaPatternOf,
    region: (asset) => places.regionsOf(asset)?.value ?? [],
    purpose: (asset) => places.purposesOf(asset)?.value ?? [],
  };
  const assets = catalog.assets.filter(({ presence, kind }) => presence === 'live' && kind !== 'job');
  return Object.fromEntries(PLACE_KEYS.map((key) => [key, tally(assets, valuesOf[key])])) as PlaceChoices;
}

function tally<Item>(items: readonly Item[], valuesOf: (item: Item) => readonly string[]): Choice[] {
  const counts = new Map<string, number>();
  for (const item of items)
    for (const value of unique(valuesOf(item))) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts]
    .map(([value, count]) => ({ value, count }))
    .sort((a, b) => b.count - a.count || compareText(a.value, b.value))
    .slice(0, MAX_CHOICES);
}

/** "analytics.marts.*". */
function schemaPatternOf({ kind, qualifiedName, platform }: Asset): string[] {
  const end = kind === 'dataset' ? lastSeparatorIn(qualifiedName, platform) : -1;
  return end > 0 ? [`${qualifiedName.slice(0, end + 1).toLowerCase()}*`] : [];
}
