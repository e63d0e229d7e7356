import { isColumn } from './place';
import type { Catalog, Vertex } from './types';

// For the columns, or the assets, of one catalog. Where every finding passes the same places, an index by their ids
// is several times quicker than a Map.

interface Numbered {
  id: number;
}

/** Numbers a catalog's assets and its columns in one series. */
export function numberOf({ assets }: Catalog, vertex: Vertex): number {
  return isColumn(vertex) ? assets.length + vertex.id : vertex.id;
}

export function countVertices({ assets, columns }: Catalog): number {
  return assets.length + columns.length;
}

/** As `memoize`. `all` holds every key that may be asked about. */
export function memoizeById<Key extends Numbered, Value>(
  all: readonly Key[],
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const known: (Value | undefined)[] = new Array(all.length);
  return (key) => {
    const hit = known[key.id];
    if (hit !== undefined) return hit;
    const value = compute(key);
    known[key.id] = value;
    return value;
  };
}

/** Make one and use it again and again: clearing it costs only what it holds. */
export class IdMap<Key extends Numbered, Value> {
  private readonly values: (Value | undefined)[];
  private order: Key[] = [];

  constructor(all: readonly Key[]) {
    this.values = new Array(all.length);
  }

  has({ id }: Key): boolean {
    return this.values[id] !== undefined;
  }

  get({ id }: Key): Value | undefined {
    return this.values[id];
  }

  set(key: Key, value: Value): void {
    if (!this.has(key)) this.order.push(key);
    this.values[key.id] = value;
  }

  /** In the order of their coming. It grows while it is read, and outlasts `clear`. */
  keys(): Key[] {
    return this.order;
  }

  clear(): this {
    for (const { id } of this.order) this.values[id] = undefined;
    this.order = [];
    return this;
  }
}

/** Returns a function that gives the distinct members of a list, or of what `keyOf` makes of them. */
export function createDistinct<Key extends Numbered>(
  all: readonly Key[],
): <Item>(items: readonly Item[], keyOf: (item: Item) => Key) => Key[] {
  const met = new IdMap<Key, true>(all);
  return (items, keyOf) => {
    met.clear();
    for (const item of items) met.set(keyOf(item), true);
    return met.keys();
  };
}
