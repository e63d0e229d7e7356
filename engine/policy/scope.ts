import { factsOf } from '@/engine/catalog/aspects/urn';
import { platformKey } from '@/engine/catalog/platforms';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Policy } from './policy';

/** The live assets that the policy leaves out. Lineage is still followed through them. */
export function outOfScope({ assets }: Catalog, scope: Policy['scope']): Set<Asset> {
  if (Object.values(scope).every(({ length }) => length === 0)) return new Set();
  const lower = (texts: readonly string[]): string[] => texts.map((text) => text.toLowerCase());
  const [environments, platforms] = [lower(scope.environments), scope.platforms.map(platformKey)];
  const [include, exclude] = [lower(scope.include), lower(scope.exclude)];

  const isInScope = (asset: Asset): boolean => {
    const facts = [asset.urn, ...asset.aliases].map(factsOf);
    const names = namesOf(asset);
    const isNamed = (pattern: string): boolean => names.some((name) => matchesWildcard(name, pattern));
    return (
      (environments.length === 0 ||
        !asset.environment ||
        environments.includes(asset.environment.toLowerCase())) &&
      (platforms.length === 0 ||
        [asset, ...facts].some(({ platform }) => platforms.includes(platformKey(platform)))) &&
      (include.length === 0 || include.some(isNamed)) &&
      !exclude.some(isNamed)
    );
  };
  return new Set(assets.filter((asset) => asset.presence === 'live' && !isInScope(asset)));
}

/** What a pattern is matched against, in lower case. */
export function namesOf({ name, urn, aliases }: Pick<Asset, 'name' | 'urn' | 'aliases'>): string[] {
  const urns = [urn, ...aliases];
  return [name, ...urns, ...urns.map((one) => factsOf(one).name)].map((text) => text.toLowerCase());
}

export function matchesWildcard(text: string, pattern: string): boolean {
  return compileWildcard(pattern)(text);
}

/** Takes each piece at its first place and never backtracks, so no pattern can hang a scan. */
export function compileWildcard(pattern: string): (text: string) => boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  return (text) => {
    if (last === undefined) return text === first;
    if (!text.startsWith(first)) return false;
    let from = first.length;
    for (const piece of pieces) {
      const at = text.indexOf(piece, from);
      if (at === -1) return false;
      from = at + piece.length;
    }
    return text.length - last.length >= from && text.endsWith(last);
  };
}
