import type { CatalogDelta } from '@/engine/catalog/catalog-delta';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';

/** Whether a value is one of the catalog's own assets or columns. */
function isVertexOf({ assets, columns }: Catalog, value: object): value is Vertex {
  const { id } = value as Vertex;
  return typeof id === 'number' && (columns[id] === value || assets[id] === value);
}

/** Whether all the assets in some plain data pass a test, and those of the columns in it. */
export function everyAssetIn(catalog: Catalog, data: unknown, passes: (asset: Asset) => boolean): boolean {
  const isFine = (value: unknown): boolean => {
    if (typeof value !== 'object' || value === null) return true;
    if (Array.isArray(value)) return value.every(isFine);
    return isVertexOf(catalog, value) ? passes(assetOf(value)) : Object.values(value).every(isFine);
  };
  return isFine(data);
}

/**
 * Copies data about the last catalog, with each asset and column replaced by its present self.
 * Returns null if one has changed, or if a part is not plain data and so may hide some.
 */
export function restate<Data>(delta: CatalogDelta, data: Data): { data: Data; namesPlaces: boolean } | null {
  let [isWhole, namesPlaces] = [true, false];
  const presentOf = (vertex: Vertex): Vertex | undefined => {
    if ('asset' in vertex) return delta.presentColumnOf(vertex);
    const asset = delta.after.byUrn.get(vertex.urn);
    return asset && delta.formerOf(asset) === vertex ? asset : undefined;
  };
  const copy = (value: unknown): unknown => {
    if (typeof value === 'function') isWhole = false;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(copy);
    if (isVertexOf(delta.before, value)) {
      const present = presentOf(value);
      namesPlaces = true;
      isWhole &&= present !== undefined;
      return present;
    }
    if (value instanceof Set) return new Set(Array.from(value, copy));
    if (value instanceof Map) {
      const map = new Map();
      for (const [key, item] of value) map.set(copy(key), copy(item));
      return map;
    }
    if (Object.getPrototypeOf(value) !== Object.prototype) isWhole = false;
    if (!isWhole) return undefined;
    const fields: Record<string, unknown> = { ...value };
    for (const key in fields) fields[key] = copy(fields[key]);
    return fields;
  };
  const copied = copy(data) as Data;
  return isWhole ? { data: namesPlaces ? copied : data, namesPlaces } : null;
}
