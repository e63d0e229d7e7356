import { concatAll, unique } from '@/engine/base/collections';
import { MAX_PATH_LENGTH } from '@/engine/catalog/long-paths';
import type { Column } from '@/engine/catalog/types';
import { pathTo, type Trail, walk } from './walk';

type SourcesOf = (column: Column) => readonly Column[];

/** The first `length` columns of a list that the columns of one chain share. */
interface Run {
  columns: Column[];
  length: number;
}

/** Finds where values start, going upstream by some of their edges. */
export class Origins {
  /** A value that only goes round a cycle has none. */
  readonly of: SourcesOf;
  private readonly runs = new Map<Column, Run>();

  constructor(private readonly sourcesOf: SourcesOf) {
    this.of = createOriginFolder<readonly Column[]>(
      sourcesOf,
      (origin) => [origin],
      (lists) => (lists.length > 1 ? unique(concatAll(lists)) : (lists[0] ?? [])),
    );
  }

  /** As `of`, whose order depends on what it was asked before. These come as each step lists its sources. */
  inOrder(column: Column): readonly Column[] {
    if (this.of(column).length < 2) return this.of(column);
    const origins: Column[] = [];
    const met = new Set<Column>();
    const ahead = this.runTo(column).columns.slice(0, 1);
    for (let step = ahead.pop(); step; step = ahead.pop()) {
      if (met.has(step)) continue;
      met.add(step);
      const sources = this.sourcesOf(step);
      if (sources.length === 0) origins.push(step);
      for (const source of sources.toReversed()) ahead.push(source);
    }
    return origins;
  }

  /** The shortest path from each origin down to the column. */
  pathsTo(column: Column, origins = this.of(column)): Column[][] {
    if (this.of(column).length === 0) return origins.map((origin) => [origin]);
    const { columns, length } = this.runTo(column);
    const trail = walk(columns.slice(0, 1), this.sourcesOf);
    const below = columns.slice(1, length);
    return origins.map((origin) => pathTo(trail, origin).reverse().concat(below));
  }

  /** As far up as each step has one source, there is nothing to search. */
  private runTo(column: Column): Run {
    const unknown: Column[] = [];
    let top: Column | undefined = column;
    while (top && !this.runs.has(top)) {
      unknown.push(top);
      const sources = this.sourcesOf(top);
      top = sources.length === 1 ? sources[0] : undefined;
    }
    let run = (top && this.runs.get(top)) ?? { columns: [], length: 0 };
    for (const step of unknown.reverse()) {
      const columns = run.length === run.columns.length ? run.columns : run.columns.slice(0, run.length);
      run = { columns, length: columns.push(step) };
      this.runs.set(step, run);
    }
    return run;
  }
}

/** Returns a function that gives a column what `unite` makes of its origins' values. It may be given one of them twice. */
export function createOriginFolder<Value>(
  sourcesOf: SourcesOf,
  valueAt: (origin: Column) => Value,
  unite: (values: Value[]) => Value,
): (column: Column) => Value {
  const known = new Map<Column, Value>();
  const settle = (column: Column): Trail<Column> => {
    const found: Value[] = [];
    const trail = walk([column], (step) => {
      const sources = known.has(step) ? [] : sourcesOf(step);
      if (sources.length === 0) found.push(known.get(step) ?? valueAt(step));
      return sources;
    });
    known.set(column, unite(found));
    return trail;
  };
  return (column) => {
    if (!known.has(column)) {
      const trail = settle(column);
      // The columns of a long chain are settled from its top, or each of them would walk all of it again.
      if (isDeep(trail)) for (const step of [...trail.keys()].reverse()) if (!known.has(step)) settle(step);
    }
    return known.get(column) as Value;
  };
}

function isDeep(trail: Trail<Column>): boolean {
  const farthest = trail.size > MAX_PATH_LENGTH && [...trail.keys()].at(-1);
  return farthest ? pathTo(trail, farthest).length > MAX_PATH_LENGTH : false;
}
