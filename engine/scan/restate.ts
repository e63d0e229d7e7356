import type { CatalogDelta } from '@/engine/catalog/catalog-delta';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';

/** Whether a value is one of the catalog's own assets or columns. */
function isVertexOf({ assets, columns }: Catalog, value: object): value is Vertex {
  const { id } = value as Vertex;
  return typeof id === 'number' && (columns[id] === value || assets[id] === value);
}

/** The assets in some data, and those of the columns in it. Null if a part is not plain data, and so may hide some. */
export function assetsIn(catalog: Catalog, data: unknown): Asset[] | null {
  const assets = new Set<Asset>();
  const isPlain = (value: unknown): boolean => {
    if (typeof value !== 'object' || value === null) return typeof value !== 'function';
    if (Array.isArray(value)) return value.every(isPlain);
    if (isVertexOf(catalog, value)) return Boolean(assets.add(assetOf(value)));
    if (value instanceof Set || value instanceof Map)
      return isPlain([...value.keys()]) && isPlain([...value.values()]);
    return Object.getPrototypeOf(value) === Object.prototype && Object.values(value).every(isPlain);
  };
  return isPlain(data) ? [...assets] : null;
}

/** Copies plain data about the last catalog, with each asset and column replaced by its present self. */
export function restate<Data>(delta: CatalogDelta, data: Data): Data {
  const copy = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(copy);
    if (isVertexOf(delta.before, value))
      return isColumn(value) ? delta.presentColumnOf(value) : delta.presentOf(value);
    if (value instanceof Set) return new Set(Array.from(value, copy));
    if (value instanceof Map) {
      const map = new Map();
      for (const [key, item] of value) map.set(copy(key), copy(item));
      return map;
    }
    const fields: Record<string, unknown> = { ...value };
    for (const key in fields) fields[key] = copy(fields[key]);
    return fields;
  };
  return copy(data) as Data;
}
