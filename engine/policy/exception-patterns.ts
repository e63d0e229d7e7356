import { lookupOf } from '@/engine/catalog/column-lookup';
import { assetsCalled } from '@/engine/catalog/graph/resolve-asset';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Exception } from './exception-policy';
import { matchesWildcard, namesOf } from './scope';

export function matchesAsset(asset: Pick<Asset, 'name' | 'urn' | 'aliases'>, pattern: string): boolean {
  const wanted = pattern.toLowerCase();
  return namesOf(asset).some((name) => matchesWildcard(name, wanted));
}

export function matchesColumn(name: string, pattern: string): boolean {
  return matchesWildcard(name.toLowerCase(), pattern.toLowerCase());
}

/** One exception for each place that a pattern matches. A name that really holds a `*` stands only for itself. */
export function forEveryMatch(catalog: Catalog, exception: Exception): Exception[] {
  const { action, asset: reference, column, other } = exception;
  if (action !== 'suppress' || other !== undefined || !`${reference}${column}`.includes('*'))
    return [exception];
  const called = assetsCalled(catalog, reference);
  const isPattern = called.length === 0 && reference.includes('*');
  if (!isPattern && called.length !== 1) return [exception];

  const assets = isPattern ? catalog.assets.filter((asset) => matchesAsset(asset, reference)) : called;
  const columnsIn = (asset: Asset): (string | undefined)[] =>
    !column?.includes('*') || lookupOf(asset).find(column)
      ? [column]
      : asset.columns.map(({ name }) => name).filter((name) => matchesColumn(name, column));
  const matches = assets.flatMap((asset) =>
    columnsIn(asset).map((name) => ({ ...exception, asset: asset.urn, column: name })),
  );
  return matches.length > 0 ? matches : [exception];
}
