import type * as z from 'zod';
import { groupBy, memoize, memoizeWeakly, unique } from '@/engine/base/collections';
import { factsOf, lastSeparatorIn } from './aspects/urn';
import { platformName } from './platforms';
import type { assetSummarySchema } from './summary-schemas';
import type { Asset, Catalog, Owner } from './types';

/** How every result names an asset. */
export type AssetSummary = z.output<typeof assetSummarySchema>;

/** The schema, folder or flow that holds the asset, outermost first. */
export function pathOf(asset: Asset): readonly string[] {
  if (asset.container?.path.length) return asset.container.path;
  const end = asset.kind === 'dataset' ? lastSeparatorIn(asset.qualifiedName, asset.platform) : -1;
  return end > 0
    ? asset.qualifiedName.slice(0, end).split(asset.qualifiedName.charAt(end)).filter(Boolean)
    : [];
}

export function platformsOf(asset: Asset): string[] {
  if (asset.aliases.length === 0) return [asset.platform];
  return unique([asset.platform, ...asset.aliases.map((alias) => factsOf(alias).platform)]);
}

/** A dbt node is also a table of its adapter's warehouse. */
export function homesOf(asset: Asset): string[] {
  const adapter = asset.customProperties.manifest_adapter;
  return unique([...platformsOf(asset), ...(typeof adapter === 'string' ? [adapter] : [])]);
}

export function canAnswer(owner: Owner): boolean {
  return owner.standing !== 'removed' && owner.standing !== 'suspended';
}

/** The people responsible for an asset: its own owners, or else those that it inherits. */
export function answerableOwners(asset: Asset): Owner[] {
  const own = asset.owners.filter(canAnswer);
  return own.length > 0 ? own : asset.inheritedOwners.filter(canAnswer);
}

/** "Postgres customers": a bare table name is rarely unique across platforms. */
export const mention = memoizeWeakly(
  (asset: Asset): string => `${platformName(asset.platform)} ${asset.name}`,
);

/** A mention for each asset, with namesakes counted instead of repeated. */
export function mentionAll(assets: readonly Asset[]): string[] {
  const counts = new Map<string, number>();
  for (const name of assets.map(mention)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Array.from(counts, ([name, times]) => (times === 1 ? name : `${name} (${times} of that name)`));
}

export function createSummarizer(catalog: Catalog): (asset: Asset) => AssetSummary {
  const nameOf = (asset: Asset): string => `${asset.platform} ${asset.name.toLowerCase()}`;
  const namesakes = groupBy(catalog.assets, nameOf);
  const containerOf = (asset: Asset): string | undefined => pathOf(asset).at(-1);

  /** Namesakes can share a container too, as the custom queries of one workbook do. */
  const traits: ((asset: Asset) => string | null | undefined)[] = [
    containerOf,
    (asset) => asset.environment,
    (asset) => asset.subtype ?? asset.kind,
    (asset) => catalog.readersOf(asset).map(({ name }) => `feeds ${name}`)[0],
  ];
  const holdersOf = memoize((twins: Asset[]) => traits.map((trait) => groupBy(twins, trait)));
  const qualifierOf = (asset: Asset): string | null => {
    const twins = namesakes.get(nameOf(asset)) ?? [];
    if (twins.length < 2) return null;
    const own = traits.map((trait) => trait(asset));
    return (
      own.find((value, at) => value && holdersOf(twins)[at]?.get(value)?.length === 1) ?? asset.qualifiedName
    );
  };

  return memoize((asset: Asset): AssetSummary => {
    const qualifier = qualifierOf(asset);
    const owners = answerableOwners(asset);
    const inheritance = unique(owners.flatMap(({ standsInAs }) => standsInAs ?? [])).join(', ');
    return {
      urn: asset.urn,
      name: asset.name,
      platform: asset.platform,
      aliases: asset.aliases,
      kind: asset.kind,
      presence: asset.presence,
      platforms: platformsOf(asset),
      qualifier,
      location: [pathOf(asset).join(' / '), qualifier !== containerOf(asset) && qualifier]
        .filter(Boolean)
        .join(' · '),
      shortLocation: qualifier ?? containerOf(asset) ?? '',
      owners: unique(owners.map(({ name }) => name)),
      ...(inheritance && { ownersInheritedAs: inheritance }),
    };
  });
}
