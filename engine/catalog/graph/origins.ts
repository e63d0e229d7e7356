import { unique } from '@/engine/base/collections';
import { MAX_PATH_LENGTH } from '@/engine/catalog/long-paths';
import type { Column } from '@/engine/catalog/types';
import { pathTo, type Trail, walk } from './walk';

/** Finds where values start, going upstream by some of their edges. */
export class Origins {
  private readonly known = new Map<Column, readonly Column[]>();

  constructor(private readonly sourcesOf: (column: Column) => readonly Column[]) {}

  /** A value that only goes round a cycle has none. */
  of(column: Column): readonly Column[] {
    if (!this.known.has(column)) {
      const trail = this.find(column);
      // The columns of a long chain are settled from its top, or each of them would walk all of it again.
      if (isDeep(trail))
        for (const step of [...trail.keys()].reverse()) if (!this.known.has(step)) this.find(step);
    }
    return this.known.get(column) ?? [];
  }

  /** The shortest path from each origin down to the column. */
  pathsTo(column: Column, origins = this.of(column)): Column[][] {
    if (this.of(column).length === 0) return origins.map((origin) => [origin]);
    // As far as each step has one source, there is nothing to search.
    const below: Column[] = [];
    let fork = column;
    for (let sources = this.sourcesOf(fork); sources.length === 1; sources = this.sourcesOf(fork)) {
      below.push(fork);
      fork = sources[0] as Column;
    }
    const trail = walk([fork], this.sourcesOf);
    below.reverse();
    return origins.map((origin) => pathTo(trail, origin).reverse().concat(below));
  }

  private find(column: Column): Trail<Column> {
    const found: Column[] = [];
    const trail = walk([column], (step) => {
      const known = this.known.get(step);
      const sources = known ? [] : this.sourcesOf(step);
      if (sources.length === 0) for (const origin of known ?? [step]) found.push(origin);
      return sources;
    });
    this.known.set(column, unique(found));
    return trail;
  }
}

function isDeep(trail: Trail<Column>): boolean {
  const farthest = trail.size > MAX_PATH_LENGTH && [...trail.keys()].at(-1);
  return farthest ? pathTo(trail, farthest).length > MAX_PATH_LENGTH : false;
}
