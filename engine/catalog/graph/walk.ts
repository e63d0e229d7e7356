/** Everything that a walk reached, each with the step that it was first reached from. Starts have null. */
export type Trail<Step> = Map<Step, Step | null>;

/** Breadth first, with no recursion and no limit, so cycles and very long chains are safe. */
export function walk<Step>(starts: Iterable<Step>, next: (step: Step) => Iterable<Step>): Trail<Step> {
  const trail: Trail<Step> = new Map();
  for (const start of starts) trail.set(start, null);
  for (const step of trail.keys()) {
    for (const following of next(step)) {
      if (!trail.has(following)) trail.set(following, step);
    }
  }
  return trail;
}

export function pathTo<Step>(trail: Trail<Step>, end: Step): Step[] {
  const path: Step[] = [];
  for (let step: Step | null | undefined = end; step; step = trail.get(step)) path.push(step);
  return path.reverse();
}

/** The fewest paths from the walk's starts that pass through all the targets. */
export function pathsThrough<Step>(trail: Trail<Step>, targets: readonly Step[]): Step[][] {
  const onTheWay = new Set<Step>();
  for (const target of targets) {
    for (let step = trail.get(target); step && !onTheWay.has(step); step = trail.get(step))
      onTheWay.add(step);
  }
  return [...new Set(targets)].filter((target) => !onTheWay.has(target)).map((end) => pathTo(trail, end));
}
