import { append, groupBy } from '@/engine/base/collections';

/** Orders steps so that each follows those that build what it reads. A cycle is entered at its first step. */
export function inBuildOrder<Step, Thing>(
  steps: readonly Step[],
  builtBy: (step: Step) => Thing | undefined,
  readBy: (step: Step) => Iterable<Thing>,
): Step[] {
  const builders = groupBy(steps, builtBy);
  const followers = new Map<Step, Step[]>();
  const waitingFor = new Map<Step, number>();
  for (const step of steps) {
    const before = [...readBy(step)]
      .filter((thing) => thing !== builtBy(step))
      .flatMap((thing) => builders.get(thing) ?? []);
    waitingFor.set(step, before.length);
    for (const builder of before) append(followers, builder, step);
  }

  const ordered = new Set(steps.filter((step) => waitingFor.get(step) === 0));
  const unplaced = steps.values();
  const breakCycle = (): void => {
    for (let next = unplaced.next(); !next.done; next = unplaced.next()) {
      if (!ordered.has(next.value)) return void ordered.add(next.value);
    }
  };
  if (ordered.size === 0) breakCycle();
  let done = 0;
  for (const step of ordered) {
    for (const follower of followers.get(step) ?? []) {
      const left = (waitingFor.get(follower) ?? 0) - 1;
      waitingFor.set(follower, left);
      if (left === 0) ordered.add(follower);
    }
    if (++done === ordered.size) breakCycle();
  }
  return [...ordered];
}
