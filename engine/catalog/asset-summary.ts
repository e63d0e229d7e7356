import { factsOf, lastSeparatorIn } from '@/engine/aspects/urn';
import { groupBy, memoize, unique } from '@/engine/util/collections';
import { platformName } from './platforms';
import type { Asset, AssetKind, Catalog, Owner, Presence } from './types';

/** How every result names an asset. */
export interface AssetSummary {
  urn: string;
  name: string;
  platform: string;
  aliases: readonly string[];
  kind: AssetKind;
  presence: Presence;
  /** Its own platform, then those of its aliases. */
  platforms: string[];
  /** Where it lives, with as much as it takes to tell it from others of the same name. */
  location: string;
  /** The most telling part of `location`, for tight spaces. */
  shortLocation: string;
  owners: string[];
}

/** The schema, folder or flow that holds the asset, outermost first. */
export function pathOf(asset: Asset): readonly string[] {
  if (asset.container?.path.length) return asset.container.path;
  const end = asset.kind === 'dataset' ? lastSeparatorIn(asset.qualifiedName) : -1;
  return end > 0 ? [asset.qualifiedName.slice(0, end)] : [];
}

export function platformsOf(asset: Asset): string[] {
  return unique([asset.platform, ...asset.aliases.map((alias) => factsOf(alias).platform)]);
}

export function canAnswer(owner: Owner): boolean {
  return owner.standing !== 'removed' && owner.standing !== 'suspended';
}

/** The people who answer for an asset: its own owners, or else those of its parent. */
export function answerableOwners(asset: Asset): Owner[] {
  const own = asset.owners.filter(canAnswer);
  return own.length > 0 ? own : asset.inheritedOwners.filter(canAnswer);
}

/** "Postgres customers": a bare table name is rarely unique across platforms. */
export function mention(asset: Asset): string {
  return `${platformName(asset.platform)} ${asset.name}`;
}

/** A mention for each asset, with namesakes counted instead of repeated. */
export function mentionAll(assets: readonly Asset[]): string[] {
  return [...groupBy(assets, mention)].map(([name, { length }]) =>
    length === 1 ? name : `${name} (${length} of that name)`,
  );
}

export function createSummarizer(catalog: Catalog): (asset: Asset) => AssetSummary {
  const addressOf = (asset: Asset): string =>
    JSON.stringify([asset.kind, asset.platform, pathOf(asset), asset.name.toLowerCase()]);
  const namesakes = groupBy(catalog.assets, addressOf);

  const readerOf = (asset: Asset): string | undefined => {
    const reader = catalog.readersOf(asset)[0]?.to;
    return reader && `feeds ${reader.name}`;
  };
  const subtypeOf = (asset: Asset): string | null => asset.subtype;
  const environmentOf = (asset: Asset): string | null => asset.environment;

  /** Namesakes can share a container too, as the custom queries of one workbook do. */
  const distinctionsOf = memoize((twins: Asset[]): Map<Asset, string> => {
    const trait = [environmentOf, subtypeOf, readerOf].find((traitOf) => {
      const values = twins.map((twin) => traitOf(twin));
      return values.every(Boolean) && new Set(values).size === twins.length;
    });
    return new Map(twins.map((twin) => [twin, trait?.(twin) ?? twin.qualifiedName]));
  });

  return memoize((asset: Asset): AssetSummary => {
    const twins = namesakes.get(addressOf(asset)) ?? [];
    const distinction = twins.length > 1 ? distinctionsOf(twins).get(asset) : undefined;
    return {
      urn: asset.urn,
      name: asset.name,
      platform: asset.platform,
      aliases: asset.aliases,
      kind: asset.kind,
      presence: asset.presence,
      platforms: platformsOf(asset),
      location: [pathOf(asset).join(' / '), distinction].filter(Boolean).join(' · '),
      shortLocation: distinction ?? pathOf(asset).at(-1) ?? '',
      owners: unique(answerableOwners(asset).map(({ name }) => name)),
    };
  });
}
