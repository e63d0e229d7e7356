import { append, memoize } from '@/engine/base/collections';
import { createPathLister, type PathPlace } from '@/engine/catalog/long-paths';
import { placeOf } from '@/engine/catalog/place';
import type { Column } from '@/engine/catalog/types';
import type { Derivations } from './derivations';
import type { Key } from './key';
import type { Match } from './matches';

/** The end of a path. Paths that start alike share their steps. */
interface Step {
  column: Column;
  previous: Step | null;
  depth: number;
}

/**
 * Gives the columns from the start to the one that a match compares.
 * Each is a copy of the last, is linked to it, or shares its row.
 */
export function createTrailLister(derivations: Derivations): (match: Match) => PathPlace[] {
  const trailsFrom = memoize((before: Step | null) =>
    memoize((key: Key) => memoize((value: Column) => new Trails(derivations, key, before, value))),
  );
  const endOf = ({ route, column, value, bridge }: Match): Step =>
    trailsFrom(bridge ? endOf(bridge.match) : null)(route.key)(value.column).to(column.column);
  const list = createPathLister<Step>(
    ({ previous }) => previous,
    ({ column }) => placeOf(column),
  );
  return (match) => list(endOf(match));
}

/** The paths from one column that holds a key, by way of the key's origin, to the others. Loops are cut out. */
class Trails {
  private readonly stepsAt = new Map<Column, Step[]>();
  /** The path to each of the key's roots. */
  private readonly arrivals = new Map<Column, Step>();
  /** The path to each column by its first sources. */
  private readonly ends = new Map<Column, Step>();
  /** For each root, the path to each column that is made from it. */
  private readonly endsFrom = memoize((_root: Column) => new Map<Column, Step>());
  private readonly atOrigin: Step;

  constructor(
    private readonly derivations: Derivations,
    private readonly key: Key,
    before: Step | null,
    value: Column,
  ) {
    const way = this.up(value);
    let step = this.along(this.add(before, value), way);
    for (let root = way.at(-1); root; ) {
      const { link, previous } = key.roots.get(root) ?? {};
      step = this.along(step, this.up(link && previous ? link.to.column : key.origin, root).reverse());
      if (link && previous) step = this.along(step, this.up(link.from.column, previous));
      root = (link && previous) || undefined;
    }
    this.atOrigin = step;
  }

  /** By the sources that lead to `root`, or else by the first. */
  to(end: Column, root?: Column): Step {
    const known = root ? this.endsFrom(root) : this.ends;
    const way = this.up(end, root, known);
    const top = way.at(-1) as Column;
    // On a cycle, the way to a column depends on where the walk began.
    const isSettled = known.has(top) || !this.sourceOf(top, root);
    let step = known.get(top) ?? this.arrivalAt(root ?? top);
    for (const column of way.reverse()) {
      step = this.onTo(step, column);
      if (isSettled) known.set(column, step);
    }
    return step;
  }

  private arrivalAt(last: Column): Step {
    // Without recursion, since each root may be linked to the one before, for thousands.
    const unknown: Column[] = [];
    for (let root: Column | null | undefined = last; root && !this.arrivals.has(root); ) {
      unknown.push(root);
      root = this.key.roots.get(root)?.previous;
    }
    for (const root of unknown.reverse()) {
      const { link, previous } = this.key.roots.get(root) ?? {};
      const arrival =
        link && previous
          ? this.along(this.to(link.from.column, previous), this.up(link.to.column, root))
          : this.along(this.atOrigin, this.up(this.key.origin, root));
      this.arrivals.set(root, arrival);
    }
    return this.arrivals.get(last) as Step;
  }

  private up(start: Column, root?: Column, known?: ReadonlyMap<Column, Step>): Column[] {
    const way = new Set([start]);
    for (const column of way) {
      const source = !known?.has(column) && this.sourceOf(column, root);
      if (source) way.add(source);
    }
    return [...way];
  }

  private sourceOf(column: Column, root?: Column): Column | undefined {
    const { derivations } = this;
    return derivations
      .of(column)
      .sources.find((source) => !root || derivations.of(source).roots.includes(root));
  }

  private along(start: Step, columns: readonly Column[]): Step {
    return columns.reduce((step, column) => this.onTo(step, column), start);
  }

  /** A path that has been at the column before goes back to there. */
  private onTo(step: Step, column: Column): Step {
    const isOnPath = (earlier: Step): boolean => {
      let at: Step | null = step;
      while (at && at.depth > earlier.depth) at = at.previous;
      return at === earlier;
    };
    return (
      this.stepsAt.get(column)?.find((one) => one.previous === step || isOnPath(one)) ??
      this.add(step, column)
    );
  }

  private add(previous: Step | null, column: Column): Step {
    const step = { column, previous, depth: (previous?.depth ?? 0) + 1 };
    append(this.stepsAt, column, step);
    return step;
  }
}
