import { NONE } from '@/engine/base/collections';
import { isColumn } from '@/engine/catalog/place';
import type { Catalog, Vertex } from '@/engine/catalog/types';

/** A short list for each column and asset. A trace asks for millions of them, and an index is far quicker than a Map. */
export class VertexLists<Item> {
  private readonly lists: (Item[] | undefined)[];
  private readonly width: number;

  constructor({ columns, assets }: Catalog) {
    this.width = columns.length;
    this.lists = new Array(columns.length + assets.length);
  }

  of(at: Vertex): readonly Item[] {
    return this.lists[this.indexOf(at)] ?? NONE;
  }

  add(at: Vertex, item: Item): void {
    const index = this.indexOf(at);
    const list = this.lists[index];
    if (list) list.push(item);
    else this.lists[index] = [item];
  }

  private indexOf(at: Vertex): number {
    return isColumn(at) ? at.id : this.width + at.id;
  }
}
