import { append, compareText, groupBy, memoizeWeakly } from '@/engine/base/collections';
import { factsOf } from '@/engine/catalog/aspects/urn';
import { homesOf } from '@/engine/catalog/asset-summary';
import { isConsumer } from '@/engine/catalog/graph/reach';
import { platformKey } from '@/engine/catalog/platforms';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Platform } from '@/engine/policy/change-policy';
import { matchesWildcard } from '@/engine/policy/scope';

/** The live assets of each platform. */
const censusOf = memoizeWeakly(({ assets }: Catalog) => {
  const census = new Map<string, Asset[]>();
  for (const asset of assets)
    if (asset.presence === 'live') for (const platform of homesOf(asset)) append(census, platform, asset);
  return census;
});

export function assetsOn(catalog: Catalog, platform: string): readonly Asset[] {
  const key = platformKey(platform);
  return [...censusOf(catalog)].find(([name]) => platformKey(name) === key)?.[1] ?? [];
}

/**
 * The inventory as the catalog shows it, for a person to confirm. What the policy lists already stands.
 * A platform that lineage names and the catalog holds nothing of is listed as unconnected.
 */
export function prefillInventory(catalog: Catalog, listed: readonly Platform[]): Platform[] {
  const census = censusOf(catalog);
  const hostsConsumers = (assets: readonly Asset[]): boolean =>
    assets.some((asset) => isConsumer(asset) || catalog.sourcesOf(asset).length > 0);
  // Each asset counts once, under its warehouse where it is a dbt node too.
  const homeOf = (asset: Asset): string => homesOf(asset).find((name) => name !== 'dbt') ?? asset.platform;
  const counted = catalog.assets.filter(
    (asset) => asset.presence === 'live' || (asset.presence === 'absent' && !census.has(asset.platform)),
  );

  const isNew = ({ name }: Platform): boolean =>
    !listed.some((one) => platformKey(one.name) === platformKey(name));
  const found = [...groupBy(counted, homeOf)].map(([name, assets]) => ({
    name,
    connected: census.has(name),
    hostsConsumers: hostsConsumers(assets),
    expectedAssets: assets.length,
  }));
  return [...listed, ...found.filter(isNew).sort((a, b) => compareText(a.name, b.name))];
}

/** Whether a platform's scope covers a table. A pattern is the end of a schema's name or of a table's. */
export function mayRead({ reads = [] }: Platform, table: Asset): boolean {
  if (reads.length === 0) return true;
  const names = [table.urn, ...table.aliases].flatMap((urn) => {
    const parts = factsOf(urn).name.toLowerCase().split('.');
    return parts.flatMap((_, from) => parts.map((_part, to) => parts.slice(from, to + 1).join('.')));
  });
  return reads.some((pattern) => names.some((name) => name && matchesWildcard(name, pattern.toLowerCase())));
}
