import { NONE } from '@/engine/base/collections';
import { countVertices, numberOf } from '@/engine/catalog/by-id';
import type { Catalog, Vertex } from '@/engine/catalog/types';

/** A short list for each column and asset. A trace asks for millions of them, and an index is far quicker than a Map. */
export class VertexLists<Item> {
  private readonly lists: (Item[] | undefined)[];

  constructor(private readonly catalog: Catalog) {
    this.lists = new Array(countVertices(catalog));
  }

  of(at: Vertex): readonly Item[] {
    return this.lists[numberOf(this.catalog, at)] ?? NONE;
  }

  add(at: Vertex, item: Item): void {
    const index = numberOf(this.catalog, at);
    const list = this.lists[index];
    if (list) list.push(item);
    else this.lists[index] = [item];
  }
}
