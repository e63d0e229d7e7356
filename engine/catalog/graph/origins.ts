import { unique } from '@/engine/base/collections';
import type { Column } from '@/engine/catalog/types';
import { pathTo, walk } from './walk';

/** Finds where values start, going upstream by some of their edges. Ask for sources first, and long chains stay linear. */
export class Origins {
  private readonly known = new Map<Column, readonly Column[]>();

  constructor(private readonly sourcesOf: (column: Column) => readonly Column[]) {}

  /** A value that only goes round a cycle has none. */
  of(column: Column): readonly Column[] {
    const found: Column[] = [];
    walk([column], (step) => {
      const known = this.known.get(step);
      const sources = known ? [] : this.sourcesOf(step);
      if (sources.length === 0) for (const origin of known ?? [step]) found.push(origin);
      return sources;
    });
    const origins = unique(found);
    this.known.set(column, origins);
    return origins;
  }

  /** The shortest path from each origin down to the column. */
  pathsTo(column: Column, origins = this.of(column)): Column[][] {
    const trail = walk([column], this.sourcesOf);
    return origins.map((origin) => pathTo(trail, origin).reverse());
  }
}
