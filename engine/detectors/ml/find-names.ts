import { append, isPresent, memoizeWeakly, unique } from '@/engine/base/collections';
import { factsOf } from '@/engine/catalog/aspects/urn';
import { lookupOf } from '@/engine/catalog/column-lookup';
import { isCalled, readingsOf } from '@/engine/catalog/column-references';
import type { Asset, AssetKind, Catalog, Column } from '@/engine/catalog/types';
import { nameOfInput } from './models';

const endOf = (name: string): string => name.toLowerCase().replace(/^.*[./]/s, '');

/** Hundreds of models may each name a column, so the catalog is not searched for each. */
const byEnding = memoizeWeakly(({ assets }: Catalog) => {
  const index = new Map<string, Asset[]>();
  for (const asset of assets) {
    const names = [asset.name, asset.qualifiedName, ...asset.aliases.map((alias) => factsOf(alias).name)];
    for (const ending of unique(names.map(endOf))) append(index, ending, asset);
  }
  return index;
});

/** By URN, by name, or for a feature as `feature_table.feature`. */
export function assetsNamed(catalog: Catalog, kind: AssetKind, reference: string): Asset[] {
  const exact = catalog.byUrn.get(reference);
  const isNamed = (asset: Asset): boolean =>
    isCalled(asset, reference) || nameOfInput(asset).toLowerCase() === reference.toLowerCase();
  const found = exact ? [exact] : (byEnding(catalog).get(endOf(reference)) ?? []).filter(isNamed);
  return found.filter((asset) => asset.kind === kind && asset.presence !== 'removed');
}

/** The columns that a schemaField URN or `dataset.column` may stand for. A bare name is looked for in `nearby`. */
export function columnsNamed(catalog: Catalog, reference: string, nearby: readonly Asset[] = []): Column[] {
  for (const { table, path } of readingsOf(reference)) {
    const tables = table === null ? nearby : assetsNamed(catalog, 'dataset', table);
    const found = tables.map((asset) => lookupOf(asset).find(path)).filter(isPresent);
    if (found.length > 0) return found;
  }
  return [];
}
