import { unique } from '@/engine/base/collections';
import { MAX_PATH_LENGTH } from '@/engine/catalog/long-paths';

/** Everything that a walk reached, each with the step that it was first reached from. Starts have null. */
export type Trail<Step> = Map<Step, Step | null>;

/** What is asked of a trail while it is laid and followed back. An `IdMap` serves too. */
type Laid<Step> = Pick<Trail<Step>, 'get' | 'has'> & {
  set(step: Step, previous: Step | null): unknown;
  keys(): Iterable<Step>;
};

/** Breadth first, with no recursion and no limit, so cycles and very long chains are safe. */
export function walk<Step>(starts: Iterable<Step>, next: (step: Step) => Iterable<Step>): Trail<Step> {
  return walkInto(new Map<Step, Step | null>(), starts, next);
}

/** `trail` must be empty. */
export function walkInto<Step, Filled extends Laid<Step>>(
  trail: Filled,
  starts: Iterable<Step>,
  next: (step: Step) => Iterable<Step>,
): Filled {
  for (const start of starts) trail.set(start, null);
  for (const step of trail.keys()) {
    for (const following of next(step)) {
      if (!trail.has(following)) trail.set(following, step);
    }
  }
  return trail;
}

export function pathTo<Step>(trail: Laid<Step>, end: Step): Step[] {
  const path: Step[] = [];
  for (let step: Step | null | undefined = end; step; step = trail.get(step)) path.push(step);
  return path.reverse();
}

/**
 * The fewest paths from the walk's starts that pass through all the targets.
 * Among many, a very long one starts where it branches off an earlier one, so that a chain is not repeated for each leaf.
 * `onTheWay` is room to work in, and must be empty.
 */
export function pathsThrough<Step>(
  trail: Laid<Step>,
  targets: readonly Step[],
  onTheWay: Laid<Step> = new Map(),
): Step[][] {
  for (const target of targets) {
    for (let step = trail.get(target); step && !onTheWay.has(step); step = trail.get(step))
      onTheWay.set(step, null);
  }
  const ends = unique(targets.filter((target) => !onTheWay.has(target)));
  if (ends.length <= MAX_PATH_LENGTH) return ends.map((end) => pathTo(trail, end));

  const depths = new Map<Step, number>();
  return ends.map((end) => {
    const branch: Step[] = [];
    let fork: Step | null | undefined = end;
    for (; fork && !depths.has(fork); fork = trail.get(fork)) branch.push(fork);
    let depth = (fork && depths.get(fork)) || 0;
    for (const step of branch.reverse()) depths.set(step, ++depth);
    if (!fork) return branch;
    return depth > MAX_PATH_LENGTH ? [fork, ...branch] : pathTo(trail, end);
  });
}
